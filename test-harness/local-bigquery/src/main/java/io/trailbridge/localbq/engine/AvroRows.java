package io.trailbridge.localbq.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Decimals;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Temporals;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Iterator;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An Avro file as BigQuery reads it, under the options of a load job. */
final class AvroRows implements AutoCloseable {
  private static final int LARGEST_BLOCK = 16 << 20;

  @FunctionalInterface
  private interface Reader {
    @Nullable Object read(Decoder in) throws IOException;
  }

  private final JsonNode options;
  private final long size;
  private final DataFileReader<Object[]> file;
  private Reader rowReader = _ -> null;

  AvroRows(Path path, JsonNode options) throws IOException {
    this.options = options;
    this.size = Files.size(path);
    this.file = new DataFileReader<>(path.toFile(), new RowReader());
  }

  /** The REST fields that BigQuery infers from the file. */
  ArrayNode describe() {
    return describe(file.getSchema());
  }

  /** The rows for a table with these fields. Columns that the file lacks take their defaults. */
  Iterator<@Nullable Object[]> into(List<Field> fields, @Nullable Object[] defaults) {
    rowReader = record(file.getSchema(), fields, defaults);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        boolean more = file.hasNext();
        if (!more && file.previousSync() != size) {
          throw ServiceException.invalid("Error while reading data: the Avro file is cut short");
        }
        return more;
      }

      @Override
      public @Nullable Object[] next() {
        if (file.getBlockSize() > LARGEST_BLOCK && file.getBlockCount() > 1) {
          throw ServiceException.invalid(
              "Error while reading data: an Avro block is larger than 16 MB");
        }
        Object[] row = file.next();
        RowStore.fit(fields, row);
        return row;
      }
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private ArrayNode describe(Schema record) {
    ArrayNode fields = Json.array();
    for (Schema.Field field : record.getFields()) {
      Schema value = present(field.schema());
      Kind kind = kind(value);
      ObjectNode json = fields.addObject().put("name", field.name()).put("type", kind.restName());
      json.put("mode", field.schema().isNullable() ? "NULLABLE" : "REQUIRED");
      if (kind == Kind.STRUCT) {
        json.set("fields", describe(value));
      }
    }
    return fields;
  }

  private static Schema present(Schema schema) {
    List<Schema> branches =
        schema.isUnion()
            ? schema.getTypes().stream().filter(s -> !s.isNullable()).toList()
            : List.of(schema);
    if (branches.size() != 1) {
      throw ServiceException.unsupported("Avro unions other than null and one type");
    }
    return branches.getFirst();
  }

  private Kind kind(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      List<String> allowed = Json.strings(options.path("decimalTargetTypes"));
      boolean fits = decimal.getScale() <= 9 && decimal.getPrecision() - decimal.getScale() <= 29;
      return allowed.contains("BIGNUMERIC") && !(fits && allowed.contains("NUMERIC"))
          ? Kind.BIGNUMERIC
          : Kind.NUMERIC;
    }
    return switch (schema.getType()) {
      case BOOLEAN -> Kind.BOOL;
      case FLOAT, DOUBLE -> Kind.FLOAT64;
      case BYTES, FIXED -> Kind.BYTES;
      case RECORD -> Kind.STRUCT;
      case STRING -> "JSON".equals(schema.getProp("sqlType")) ? Kind.JSON : Kind.STRING;
      case INT, LONG ->
          switch (logicalType(schema)) {
            case "date" -> Kind.DATE;
            case "time-millis", "time-micros" -> Kind.TIME;
            case "timestamp-millis", "timestamp-micros" -> Kind.TIMESTAMP;
            case "local-timestamp-millis", "local-timestamp-micros" -> Kind.DATETIME;
            default -> Kind.INT64;
          };
      default -> throw ServiceException.unsupported("the Avro type " + schema.getType());
    };
  }

  private String logicalType(Schema schema) {
    return options.path("useAvroLogicalTypes").asBoolean(false)
        ? requireNonNullElse(schema.getProp("logicalType"), "")
        : "";
  }

  private Reader record(Schema schema, List<Field> fields, @Nullable Object[] defaults) {
    int[] positions =
        schema.getFields().stream()
            .mapToInt(field -> Field.indexOf(fields, field.name()))
            .toArray();
    Reader[] readers = new Reader[positions.length];
    for (Schema.Field field : schema.getFields()) {
      if (positions[field.pos()] < 0) {
        throw ServiceException.invalid(
            "Provided Schema does not match Table. Cannot add fields (field: "
                + field.name()
                + ")");
      }
      readers[field.pos()] = nullable(field.schema(), fields.get(positions[field.pos()]));
    }
    return in -> {
      @Nullable Object[] row = defaults.clone();
      for (int i = 0; i < readers.length; i++) {
        row[positions[i]] = readers[i].read(in);
      }
      return row;
    };
  }

  private Reader nullable(Schema schema, Field field) {
    Schema present = present(schema);
    Reader value = value(present, field);
    if (!schema.isUnion()) {
      return value;
    }
    int branch = schema.getTypes().indexOf(present);
    return in -> in.readIndex() == branch ? value.read(in) : null;
  }

  private Reader value(Schema schema, Field field) {
    Kind kind = field.kind();
    Kind given = kind(schema);
    if (given != kind && !(given == Kind.NUMERIC && kind == Kind.BIGNUMERIC)) {
      throw ServiceException.invalid(
          "Provided Schema does not match Table. Field %s has changed type from %s to %s"
              .formatted(field.name(), kind.restName(), given.restName()));
    }
    long micros = logicalType(schema).endsWith("millis") ? 1000 : 1;
    return switch (kind) {
      case BOOL -> Decoder::readBoolean;
      case INT64 -> Decoder::readLong;
      case FLOAT64 ->
          schema.getType() == Schema.Type.FLOAT
              ? in -> (double) in.readFloat()
              : Decoder::readDouble;
      case BYTES -> in -> bytes(in, schema);
      case NUMERIC, BIGNUMERIC -> {
        int scale = ((LogicalTypes.Decimal) schema.getLogicalType()).getScale();
        yield in -> Decimals.fit(new BigDecimal(new BigInteger(bytes(in, schema)), scale), given);
      }
      case DATE -> in -> Temporals.checked(LocalDate.ofEpochDay(in.readLong()));
      case TIME -> in -> LocalTime.ofNanoOfDay(in.readLong() * micros * 1000);
      case TIMESTAMP -> in -> Temporals.instant(in.readLong() * micros);
      case DATETIME -> in -> Temporals.inUtc(Temporals.instant(in.readLong() * micros));
      case STRUCT -> record(schema, field.fields(), new Object[field.fields().size()]);
      default -> in -> Casts.parse(kind, Casts.text(bytes(in, schema)));
    };
  }

  private static byte[] bytes(Decoder in, Schema schema) throws IOException {
    long length = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : in.readLong();
    if (length < 0 || length > 100 << 20) {
      throw new IOException("A value is malformed or larger than 100 MB");
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }

  private final class RowReader implements DatumReader<Object[]> {
    @Override
    public void setSchema(Schema schema) {}

    @Override
    public Object[] read(Object[] reuse, Decoder in) throws IOException {
      return (Object[]) requireNonNull(rowReader.read(in));
    }
  }
}
