package io.trailbridge.localbq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.rpc.ApiException;
import com.google.api.gax.rpc.BidiStream;
import com.google.cloud.bigquery.InsertAllRequest;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.cloud.bigquery.storage.v1.JsonStreamWriter;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldOptions;
import com.google.protobuf.Int64Value;
import com.google.protobuf.StringValue;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.json.JSONArray;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WriteApiTest {
  private static final String TABLE = "projects/p/datasets/d/tables/t";

  @RegisterExtension final Fixture f = new Fixture();
  private String stream;

  /** A raw connection that writes one STRING column. */
  private final class Writer {
    private final BidiStream<AppendRowsRequest, AppendRowsResponse> call =
        f.write().appendRowsCallable().call();
    private final Iterator<AppendRowsResponse> responses = call.iterator();
    private final DescriptorProto descriptor;

    Writer(String column) throws IOException {
      FieldDescriptorProto.Builder field =
          FieldDescriptorProto.newBuilder()
              .setName("c1")
              .setNumber(1)
              .setType(FieldDescriptorProto.Type.TYPE_STRING)
              .setOptions(
                  FieldOptions.newBuilder().setExtension(AnnotationsProto.columnName, column));
      descriptor = DescriptorProto.newBuilder().setName("Row").addField(field).build();
    }

    void send(long offset, String... values) {
      AppendRowsRequest.Builder request =
          AppendRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(offset));
      request.getProtoRowsBuilder().getWriterSchemaBuilder().setProtoDescriptor(descriptor);
      List<ByteString> rows =
          Stream.of(values).map(value -> StringValue.of(value).toByteString()).toList();
      request.getProtoRowsBuilder().getRowsBuilder().addAllSerializedRows(rows);
      call.send(request.build());
    }

    AppendRowsResponse append(long offset, String... values) {
      send(offset, values);
      return responses.next();
    }

    Exception refusal(long offset, String... values) {
      return Exceptions.toStorageException(append(offset, values).getError(), null);
    }
  }

  @BeforeEach
  void open() throws IOException {
    f.local.execute(
        "CREATE TABLE d.t (`v #` STRING(3), n INT64 DEFAULT 7, x INT64) PARTITION BY"
            + " _PARTITIONDATE");
    stream = newStream();
  }

  private String newStream() throws IOException {
    return f.write()
        .createWriteStream(
            TABLE, WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED).build())
        .getName();
  }

  private String values() {
    return f.rows("SELECT `v #` FROM d.t ORDER BY 1");
  }

  private long countedByAJob() throws InterruptedException {
    return f.bigQuery
        .query(QueryJobConfiguration.of("SELECT COUNT(*) FROM d.t"))
        .getValues()
        .iterator()
        .next()
        .get(0)
        .getLongValue();
  }

  @Test
  void appendsOnlyAtTheEnd() throws IOException {
    Writer writer = new Writer("V #");

    assertThat(writer.append(0, "a", "b").getAppendResult().getOffset().getValue()).isZero();
    assertThat(writer.refusal(0, "a", "b"))
        .isInstanceOfSatisfying(
            Exceptions.OffsetAlreadyExists.class,
            e -> assertThat(e.getExpectedOffset()).isEqualTo(2));
    assertThat(writer.refusal(9, "z")).isInstanceOf(Exceptions.OffsetOutOfRange.class);
    assertThat(writer.append(2, "c").hasError()).isFalse();
    assertThat(f.rows("SELECT * FROM d.t ORDER BY 1"))
        .isEqualTo("[a, 7, null] [b, 7, null] [c, 7, null]");
  }

  @Test
  void aBadRowRefusesItsWholeRequest() throws IOException {
    Writer writer = new Writer("v #");

    assertThat(writer.append(0, "a", "long", "longer").getRowErrorsList())
        .extracting(RowError::getIndex)
        .containsExactly(1L, 2L);
    f.local.setSwitches(Switches.DEFAULT.with(Switch.ONLY_FIRST_ROW_ERROR));
    assertThat(writer.append(0, "a", "long", "longer").getRowErrorsCount()).isOne();
    assertThat(writer.append(0, "b").hasError()).isFalse();
    assertThat(values()).isEqualTo("[b]");
  }

  @Test
  void finalizingFencesAnOpenConnection() throws IOException {
    Writer writer = new Writer("v #");
    writer.append(0, "a");

    assertThat(f.write().finalizeWriteStream(stream).getRowCount()).isOne();
    assertThat(f.write().finalizeWriteStream(stream).getRowCount()).isOne();
    assertThat(writer.refusal(1, "b")).isInstanceOf(Exceptions.StreamFinalizedException.class);
    f.local.setSwitches(Switches.OPPOSITE);
    assertThatThrownBy(() -> writer.append(1, "b"))
        .hasMessageContaining("Stream has been finalized");
    assertThatThrownBy(() -> f.write().finalizeWriteStream(stream))
        .hasMessageContaining("Stream has been finalized");
  }

  @Test
  void seesANewColumnAndARecreatedTableLate() throws IOException {
    f.run("ALTER TABLE d.t ADD COLUMN extra STRING");
    Writer writer = new Writer("extra");

    assertThat(writer.refusal(0, "a")).isInstanceOf(Exceptions.SchemaMismatchedException.class);
    assertThat(writer.refusal(0, "a")).isInstanceOf(Exceptions.SchemaMismatchedException.class);
    assertThat(writer.append(0, "a").hasError()).isFalse();

    f.local.setSwitches(Switches.DEFAULT.withLateAttempts(1).with(Switch.LOSE_ROWS_AFTER_RECREATE));
    f.run("DROP TABLE d.t; CREATE TABLE d.t (`v #` STRING)");
    assertThatThrownBy(() -> writer.append(1, "a")).hasMessageContaining("NOT_FOUND");
    assertThatThrownBy(this::newStream).hasMessageContaining("NOT_FOUND");
    stream = newStream();
    Writer second = new Writer("v #");
    second.append(0, "a");
    second.append(1, "b");
    assertThat(values()).isEqualTo("[b]");
  }

  @Test
  void idleConnectionsCloseAndIdleStreamsExpire() throws IOException {
    Writer writer = new Writer("v #");
    writer.append(0, "a");

    f.local.clock().advance(Duration.ofDays(4));

    assertThatThrownBy(() -> writer.append(1, "b"))
        .hasMessageContaining("ABORTED: Closing the stream because it has been inactive");
    assertThatThrownBy(() -> f.write().finalizeWriteStream(stream))
        .hasMessageContaining("NOT_FOUND");
    f.local.setSwitches(Switches.DEFAULT.with(Switch.EXPIRED_STREAM_FINALIZES));
    assertThat(f.write().finalizeWriteStream(stream).getRowCount()).isOne();
    assertThat(f.local.usage().openConnections()).isZero();
  }

  @Test
  void aSecondConnectionCanEndTheFirst() throws IOException {
    f.local.setSwitches(Switches.DEFAULT.with(Switch.SECOND_CONNECTION_ENDS_FIRST));
    Writer first = new Writer("v #");
    first.append(0, "a");
    new Writer("v #").append(1, "b");

    assertThatThrownBy(first.responses::next).hasMessageContaining("ABORTED");
  }

  @Test
  void aRequestCanLoseItsReplyOrArriveAfterItsSenderGaveUp() throws IOException {
    f.once("AppendRows", Decision.LOSE_REPLY);
    assertThatThrownBy(() -> new Writer("v #").append(0, "a")).hasMessageContaining("UNAVAILABLE");
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    f.once("AppendRows", new Decision.DeliverLate(release));
    assertThatThrownBy(() -> new Writer("v #").append(1, "b")).isInstanceOf(ApiException.class);
    assertThat(values()).isEqualTo("[a]");

    release.complete(true);

    assertThat(values()).isEqualTo("[a] [b]");
  }

  @Test
  void aDelayedReplyKeepsItsPlace() throws IOException {
    f.once("AppendRows", new Decision.DelayReply(Duration.ofMillis(50)));
    Writer writer = new Writer("v #");
    writer.send(0, "a");

    assertThat(writer.append(1, "b").getAppendResult().getOffset().getValue()).isZero();
    assertThat(writer.responses.next().getAppendResult().getOffset().getValue()).isOne();
  }

  @Test
  void refusesARequestOverTwentyMegabytes() {
    assertThatThrownBy(() -> new Writer("v #").append(0, "x".repeat(20 << 20)))
        .hasMessageContaining("INVALID_ARGUMENT: MessageSize is too large");
  }

  @Test
  void freshRowsResistTransactionsAndSchemaChanges() throws IOException {
    new Writer("v #").append(0, "a");
    String inTransaction = "BEGIN TRANSACTION; UPDATE d.t SET n = 1 WHERE TRUE; COMMIT TRANSACTION";

    f.run("UPDATE d.t SET n = 2 WHERE TRUE");
    assertThat(f.refusal(inTransaction)).contains("streaming buffer");
    assertThat(f.refusal("TRUNCATE TABLE d.t")).contains("streaming buffer");
    assertThat(f.rows("SELECT _PARTITIONTIME IS NULL FROM d.t")).isEqualTo("[true]");
    f.local.clock().advance(Duration.ofHours(1));
    f.run(inTransaction);
    assertThat(f.rows("SELECT _PARTITIONTIME IS NULL FROM d.t")).isEqualTo("[false]");
    assertThat(f.refusal("ALTER TABLE d.t ALTER COLUMN x SET DATA TYPE NUMERIC"))
        .contains("streaming buffer");
    f.local.clock().advance(Duration.ofHours(5));
    f.run("ALTER TABLE d.t ALTER COLUMN x SET DATA TYPE NUMERIC");
  }

  @Test
  void switchesChangeWhoSeesFreshRows() throws Exception {
    f.local.setSwitches(Switches.OPPOSITE);
    new Writer("v #").append(0, "a");

    assertThat(List.of(countedByAJob(), countedByAJob())).containsExactly(0L, 1L);
    f.run("BEGIN TRANSACTION; ASSERT NOT EXISTS (SELECT 1 FROM d.t); COMMIT TRANSACTION");
    f.run("TRUNCATE TABLE d.t");
    assertThat(values()).isEmpty();
  }

  @Test
  void jsonWriterAndInsertAllStoreTheSameValues() throws Exception {
    f.run(
        "CREATE TABLE d.j (i INT64, n NUMERIC, b BIGNUMERIC, f FLOAT64, y BOOL, d DATE, c DATETIME,"
            + " t TIME, s TIMESTAMP, j JSON)");
    Map<String, Object> row =
        Map.of(
            "i",
            1,
            "n",
            "-1.5",
            "b",
            "1e-38",
            "f",
            0.5,
            "y",
            true,
            "d",
            "2024-02-29",
            "c",
            "2024-02-29T13:05:00.000001",
            "t",
            "13:05:00",
            "s",
            "2024-02-29 13:05:00",
            "j",
            "{\"b\": 1, \"a\": 2}");

    try (JsonStreamWriter writer =
        JsonStreamWriter.newBuilder("projects/p/datasets/d/tables/j", f.write()).build()) {
      writer.append(new JSONArray(List.of(row))).get();
    }
    assertThat(
            f.bigQuery
                .insertAll(InsertAllRequest.newBuilder("d", "j").addRow(row).build())
                .hasErrors())
        .isFalse();
    assertThat(
            f.bigQuery
                .insertAll(
                    InsertAllRequest.newBuilder("d", "j")
                        .addRow(row)
                        .addRow(Map.of("i", "x"))
                        .build())
                .hasErrors())
        .isTrue();

    String expected =
        "[1, -1.5, 0.00000000000000000000000000000000000001, 0.5, true, 2024-02-29,"
            + " 2024-02-29T13:05:00.000001, 13:05:00, 2024-02-29T13:05:00Z, {\"a\":2,\"b\":1}]";
    assertThat(f.rows("SELECT * FROM d.j")).isEqualTo(expected + " " + expected);
    assertThat(f.refusal("DELETE d.j WHERE TRUE")).contains("streaming buffer");
  }
}
