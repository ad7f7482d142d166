package io.trailbridge.localbq;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.gax.rpc.BidiStream;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobStatistics.QueryStatistics;
import com.google.cloud.bigquery.TableDataWriteChannel;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.protobuf.StringValue;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Collections;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sizes at which a nested loop or a dense layout would never finish. */
class ScaleTest {
  private static final boolean LONG = Boolean.getBoolean("trailbridge.long");

  @RegisterExtension final Fixture f = new Fixture();

  /** Loads rows that take turns among records, each with a key and this many texts. */
  private void stage(int records, int texts, int rows) throws IOException {
    SchemaBuilder.FieldAssembler<Schema> columns = SchemaBuilder.record("Row").fields();
    for (int i = 0; i < records; i++) {
      SchemaBuilder.FieldAssembler<Schema> leaves =
          SchemaBuilder.record("T" + i).fields().optionalLong("k");
      IntStream.range(0, texts).forEach(text -> leaves.optionalString("v" + text));
      columns.name("t" + i).type().optional().type(leaves.endRecord());
    }
    Schema schema = columns.endRecord();
    TableDataWriteChannel upload =
        f.bigQuery.writer(
            JobId.of(),
            WriteChannelConfiguration.of(TableId.of("d", "staging"), FormatOptions.avro()));
    try (DataFileWriter<GenericRecord> file =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
      file.setCodec(CodecFactory.snappyCodec()).create(schema, Channels.newOutputStream(upload));
      for (int i = 0; i < rows; i++) {
        GenericRecord record =
            new GenericData.Record(
                schema.getFields().get(i % records).schema().getTypes().getLast());
        record.put(0, (long) i);
        for (int text = 1; text <= texts; text++) {
          record.put(text, "value " + i);
        }
        GenericRecord row = new GenericData.Record(schema);
        row.put(i % records, record);
        file.append(row);
      }
    }
    assertThat(upload.getJob().getStatus().getError()).isNull();
  }

  private static String merge(String table, int record, int texts) {
    return """
    MERGE d.%1$s t USING (SELECT t%2$d.* FROM d.staging WHERE t%2$d IS NOT NULL) AS s
    ON s.k >= 0 AND (t.k = s.k OR (t.k IS NULL AND s.k IS NULL)) AND t.k BETWEEN 0 AND 99999999
    WHEN MATCHED AND s.k = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET %3$s
    WHEN NOT MATCHED THEN INSERT ROW;
    """
        .formatted(
            table,
            record,
            IntStream.range(0, texts)
                .mapToObj(i -> "v%1$d = IF(s.k & 1 = 0, s.v%1$d, t.v%1$d)".formatted(i))
                .collect(joining(", ")));
  }

  private void create(String table, int record) {
    f.local.execute(
        "CREATE TABLE d.%s CLUSTER BY k AS SELECT t%d.* FROM d.staging WHERE FALSE"
            .formatted(table, record));
  }

  @Test
  void loadsAndMergesManyRows() throws IOException {
    int rows = LONG ? 10_000_000 : 200_000;
    stage(1, 2, rows);
    create("t", 0);

    f.run(merge("t", 0, 2).repeat(2));

    assertThat(f.rows("SELECT COUNT(*) FROM d.t")).isEqualTo("[" + (rows - 1) + "]");
  }

  @Test
  void mergesAThousandColumns() throws IOException {
    stage(1, 999, 100);
    create("t", 0);

    f.run(merge("t", 0, 999).repeat(2));

    assertThat(f.rows("SELECT COUNT(v998) FROM d.t")).isEqualTo("[99]");
  }

  @Test
  void mergesManyTablesFromOneStagingTableAndBillsEachItsOwnLeaves() throws IOException {
    int tables = LONG ? 200 : 20;
    int rows = LONG ? 2_500 : 2_000;
    stage(tables, 24, tables * rows);
    IntStream.range(0, tables).forEach(i -> create("t" + i, i));

    QueryStatistics script =
        f.run(IntStream.range(0, tables).mapToObj(i -> merge("t" + i, i, 24)).collect(joining()))
            .getStatistics();

    assertThat(f.rows("SELECT COUNT(*), MIN(k) FROM d.t7")).isEqualTo("[" + rows + ", 7]");
    assertThat(script.getTotalBytesBilled()).isEqualTo(tables * (20L << 20));
  }

  @Test
  void appendsManyRowsInPipelinedRequests() throws IOException {
    int requests = LONG ? 1_000 : 100;
    f.local.execute("CREATE TABLE d.t (value STRING)");
    AppendRowsRequest.Builder request =
        AppendRowsRequest.newBuilder().setWriteStream("projects/p/datasets/d/tables/t/_default");
    request
        .getProtoRowsBuilder()
        .getWriterSchemaBuilder()
        .setProtoDescriptor(StringValue.getDescriptor().toProto());
    request
        .getProtoRowsBuilder()
        .getRowsBuilder()
        .addAllSerializedRows(
            Collections.nCopies(1_000, StringValue.of("some text").toByteString()));
    BidiStream<AppendRowsRequest, AppendRowsResponse> call = f.write().appendRowsCallable().call();

    IntStream.range(0, requests).forEach(_ -> call.send(request.build()));
    call.closeSend();

    assertThat(call.stream().filter(AppendRowsResponse::hasAppendResult).count())
        .isEqualTo(requests);
    assertThat(f.rows("SELECT COUNT(*) FROM d.t")).isEqualTo("[" + requests * 1_000 + "]");
  }
}
