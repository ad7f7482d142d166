package io.trailbridge.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** An Avro file with snappy, from one reused GenericRecord and the JDK's parsers. */
final class GenericAvro implements Contender {
  private static final int NUMERIC_SCALE = 9;

  private final Workload workload;
  private final String table;
  private final Path file;
  private final RowShape.Column[] columns;
  private final Schema schema;

  GenericAvro(Workload workload, Site site, String table) {
    this.workload = workload;
    this.table = table;
    this.file = site.folder().resolve(table + ".avro");
    this.columns = workload.shape().allColumns().toArray(RowShape.Column[]::new);
    this.schema =
        Schema.createRecord(
            "Row", null, null, false, Arrays.stream(columns).map(GenericAvro::field).toList());
  }

  @Override
  public void run() throws IOException {
    GenericRecord record = new GenericData.Record(schema);
    try (DataFileWriter<GenericRecord> writer =
        new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
      writer.setCodec(CodecFactory.snappyCodec()).create(schema, file.toFile());
      for (@Nullable String[] row : workload.rows()) {
        for (int i = 0; i < row.length; i++) {
          String text = row[i];
          record.put(i, text == null ? null : parse(text, columns[i]));
        }
        writer.append(record);
      }
    }
  }

  @Override
  public List<?> output(Readback readback) throws IOException {
    readback.load(file, table);
    return readback.rows(table);
  }

  private static Object parse(String text, RowShape.Column column) {
    return switch (column.type()) {
      case INT64 -> Long.valueOf(text);
      case NUMERIC ->
          ByteBuffer.wrap(
              new BigDecimal(text).setScale(NUMERIC_SCALE).unscaledValue().toByteArray());
      case DATETIME, TIMESTAMP -> {
        LocalDateTime time = LocalDateTime.parse(text, Workload.TIME);
        yield time.toEpochSecond(ZoneOffset.UTC) * 1_000_000
            + time.get(ChronoField.MICRO_OF_SECOND);
      }
      default -> text;
    };
  }

  private static Schema.Field field(RowShape.Column column) {
    Schema type =
        switch (column.type()) {
          case INT64 -> Schema.create(Schema.Type.LONG);
          case NUMERIC ->
              LogicalTypes.decimal(38, NUMERIC_SCALE).addToSchema(Schema.create(Schema.Type.BYTES));
          case DATETIME ->
              LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
          case TIMESTAMP ->
              LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
          default -> Schema.create(Schema.Type.STRING);
        };
    return new Schema.Field(
        column.name(), Schema.createUnion(Schema.create(Schema.Type.NULL), type));
  }
}
