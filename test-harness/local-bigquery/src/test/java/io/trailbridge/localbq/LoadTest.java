package io.trailbridge.localbq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.WriteChannel;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobInfo.WriteDisposition;
import com.google.cloud.bigquery.LoadJobConfiguration;
import com.google.cloud.bigquery.TableDataWriteChannel;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoadTest {
  private static final TableId STAGING = TableId.of("p", "d", "staging");
  private static final Schema SCHEMA =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Row", "fields": [
                {"name": "t0", "type": ["null", {"type": "record", "name": "A", "fields": [
                  {"name": "id", "type": "long"}, {"name": "text", "type": ["null", "string"]}]}]},
                {"name": "t1", "type": ["null", {"type": "record", "name": "B", "fields": [
                  {"name": "n", "type": {"type": "bytes", "logicalType": "decimal", "precision": 38, "scale": 9}},
                  {"name": "big", "type": {"type": "bytes", "logicalType": "decimal", "precision": 76, "scale": 38}},
                  {"name": "day", "type": {"type": "int", "logicalType": "date"}},
                  {"name": "clock", "type": {"type": "long", "logicalType": "time-micros"}},
                  {"name": "moment", "type": {"type": "long", "logicalType": "timestamp-micros"}},
                  {"name": "civil", "type": {"type": "long", "logicalType": "local-timestamp-micros"}},
                  {"name": "raw", "type": "bytes"}, {"name": "real", "type": "double"}, {"name": "flag", "type": "boolean"}]}]}]}
              """);

  @RegisterExtension final Fixture f = new Fixture();

  /** One row of every type in t1, then this many in t0. */
  private static byte[] avro(int rows) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> file =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(SCHEMA))) {
      file.setCodec(CodecFactory.snappyCodec()).create(SCHEMA, out);
      ByteBuffer minusOne = ByteBuffer.wrap(new byte[] {-1});
      file.append(row(1, minusOne, minusOne, -719_162, 1L, -1L, 1L, minusOne, Double.NaN, true));
      Random random = new Random(1);
      for (long id = 0; id < rows; id++) {
        file.append(row(0, id, id % 2 == 0 ? null : Long.toHexString(random.nextLong())));
      }
    }
    return out.toByteArray();
  }

  private static GenericRecord row(int column, Object... values) {
    GenericRecord record =
        new GenericData.Record(SCHEMA.getFields().get(column).schema().getTypes().getLast());
    IntStream.range(0, values.length).forEach(i -> record.put(i, values[i]));
    GenericRecord row = new GenericData.Record(SCHEMA);
    row.put(column, record);
    return row;
  }

  private Job upload(byte[] file, WriteDisposition disposition) throws IOException {
    TableDataWriteChannel channel =
        f.bigQuery.writer(
            JobId.of(),
            WriteChannelConfiguration.newBuilder(STAGING, FormatOptions.avro())
                .setUseAvroLogicalTypes(true)
                .setDecimalTargetTypes(List.of("NUMERIC", "BIGNUMERIC"))
                .setWriteDisposition(disposition)
                .build());
    try (channel) {
      channel.setChunkSize(256 << 10);
      channel.write(ByteBuffer.wrap(file));
    }
    return channel.getJob();
  }

  @Test
  void loadsEveryTypeFromAnUploadInChunks() throws IOException {
    assertThat(upload(avro(50_000), WriteDisposition.WRITE_EMPTY).getStatus().getError()).isNull();

    assertThat(f.rows("SELECT * FROM (SELECT t1.* FROM d.staging WHERE t1 IS NOT NULL) AS s"))
        .isEqualTo(
            "[-0.000000001, -0.00000000000000000000000000000000000001, 0001-01-01, 00:00:00.000001,"
                + " 1969-12-31T23:59:59.999999Z, 1970-01-01T00:00:00.000001, /w==, NaN, true]");
    assertThat(f.rows("SELECT COUNT(*), COUNT(t0.id), COUNT(t0.text), COUNT(t1) FROM d.staging"))
        .isEqualTo("[50001, 50000, 25000, 1]");
  }

  @Test
  void followsTheWriteDisposition() throws IOException {
    upload(avro(1), WriteDisposition.WRITE_APPEND);
    upload(avro(2), WriteDisposition.WRITE_APPEND);
    assertThat(upload(avro(1), WriteDisposition.WRITE_EMPTY).getStatus().getError().getReason())
        .isEqualTo("duplicate");
    assertThat(f.rows("SELECT t0.id FROM d.staging ORDER BY 1"))
        .isEqualTo("[null] [null] [0] [0] [1]");

    upload(avro(1), WriteDisposition.WRITE_TRUNCATE);
    assertThat(f.bigQuery.getTable(STAGING).getNumRows()).isEqualTo(2);
  }

  @Test
  void aDamagedFileLoadsNothingAndTruncatesNothing() throws IOException {
    upload(avro(1), WriteDisposition.WRITE_TRUNCATE);
    byte[] file = avro(50_000);
    byte[] cut = Arrays.copyOf(file, file.length - 100);
    file[file.length - 100] ^= 1;

    assertThat(upload(file, WriteDisposition.WRITE_TRUNCATE).getStatus().getError().getReason())
        .isEqualTo("invalid");
    assertThat(upload(cut, WriteDisposition.WRITE_TRUNCATE).getStatus().getError().getReason())
        .isEqualTo("invalid");
    assertThat(f.rows("SELECT COUNT(*) FROM d.staging")).isEqualTo("[2]");
  }

  @Test
  void loadsFromABucketWithoutLogicalTypesUnlessAsked() throws IOException {
    Storage storage = f.storage();
    storage.create(BucketInfo.of("stage"));
    storage.create(BlobInfo.newBuilder("stage", "a/1.avro").build(), avro(1));
    storage.create(BlobInfo.newBuilder("stage", "a/2.avro").build(), avro(1));

    f.bigQuery.create(
        JobInfo.of(LoadJobConfiguration.of(STAGING, "gs://stage/a/*.avro", FormatOptions.avro())));
    Job missing =
        f.bigQuery.create(
            JobInfo.of(LoadJobConfiguration.of(STAGING, "gs://stage/b", FormatOptions.avro())));

    assertThat(f.rows("SELECT t1.day, t1.big FROM d.staging WHERE t1 IS NOT NULL"))
        .isEqualTo("[-719162, 0] [-719162, 0]");
    assertThat(missing.getStatus().getError().getReason()).isEqualTo("notFound");
  }

  @Test
  void objectsAreCheckedListedAndDeleted() throws IOException {
    Storage storage = f.storage();
    assertThat(storage.get("stage")).isNull();
    storage.create(BucketInfo.of("stage"));
    BlobInfo info = BlobInfo.newBuilder("stage", "x/é +1").build();
    byte[] content = avro(50_000);

    f.once("objects.insert", Decision.LOSE_REPLY);
    try (WriteChannel channel = storage.writer(info, Storage.BlobWriteOption.doesNotExist())) {
      channel.setChunkSize(256 << 10);
      channel.write(ByteBuffer.wrap(content));
    }

    assertThat(storage.readAllBytes(info.getBlobId())).isEqualTo(content);
    assertThatThrownBy(
            () -> storage.create(info, new byte[1], Storage.BlobTargetOption.doesNotExist()))
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.getCode()).isEqualTo(412));
    assertThatThrownBy(() ->
            storage
                .writer(
                    info.toBuilder().setCrc32c("AAAAAQ==").build(),
                    Storage.BlobWriteOption.crc32cMatch())
                .close())
        .hasStackTraceContaining("CRC32C");
    storage.create(BlobInfo.newBuilder("stage", "x/a").build(), new byte[0]);
    storage.create(BlobInfo.newBuilder("stage", "y").build(), new byte[0]);
    for (Blob blob :
        storage
            .list("stage", Storage.BlobListOption.prefix("x/"), Storage.BlobListOption.pageSize(1))
            .iterateAll()) {
      assertThat(blob.delete()).isTrue();
    }
    assertThat(f.local.objects()).containsExactly("gs://stage/y");
    assertThat(
            storage.testIamPermissions(
                "stage", List.of("storage.objects.get", "storage.objects.create")))
        .containsExactly(true, true);
  }
}
