package io.trailbridge.stage;

import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * The columns of a staged row. Values are named by position, which keeps clear of Avro's rules for
 * names: {@code c3} is column 3, and {@code o3} is column 3 of the origin key.
 */
public final class StagedColumns {
  /** The bits used in a mask of absent columns, which keeps every bit's literal positive. */
  static final int MASK_BITS = 62;

  /** The fields of {@link FoldedRow} that come before the masks. */
  private static final List<String> CONTROL =
      List.of("op", "whole", "gone", "entry", "copy_number", "since", "until");

  private StagedColumns() {}

  public static String value(int column) {
    return "c" + column;
  }

  public static String origin(int column) {
    return "o" + column;
  }

  /** The condition that a staged row has a column. It is NULL where there is no such row. */
  public static String isPresent(String alias, int column) {
    return "(%s.m%s & %s) = 0".formatted(alias, column / MASK_BITS, 1L << column % MASK_BITS);
  }

  public static List<String> masks(Shape shape) {
    int count = (shape.columns().size() + MASK_BITS - 1) / MASK_BITS;
    return IntStream.range(0, count).mapToObj(i -> "m" + i).toList();
  }

  static List<String> control(Shape shape) {
    return Stream.concat(CONTROL.stream(), masks(shape).stream()).toList();
  }

  /** Without a key, an origin is found by its number instead. */
  static int[] originColumns(Shape shape) {
    return shape.keyless() ? new int[0] : shape.keyIndexes();
  }

  static int count(Shape shape) {
    return control(shape).size() + shape.columns().size() + originColumns(shape).length;
  }

  static Schema record(String name, Shape shape) {
    List<Schema.Field> fields = new ArrayList<>();
    for (String control : control(shape)) {
      Schema type =
          switch (control) {
            case "whole", "gone" -> avro(ColumnType.BOOL);
            case "since", "until" -> nullable(avro(ColumnType.TIMESTAMP));
            default -> avro(ColumnType.INT64);
          };
      fields.add(new Schema.Field(control, type));
    }
    for (int i = 0; i < shape.columns().size(); i++) {
      fields.add(new Schema.Field(value(i), nullable(avro(shape.columns().get(i).type()))));
    }
    for (int i : originColumns(shape)) {
      fields.add(new Schema.Field(origin(i), nullable(avro(shape.columns().get(i).type()))));
    }
    return Schema.createRecord(name, null, null, false, fields);
  }

  static Schema nullable(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  private static Schema avro(ColumnType type) {
    return switch (type) {
      case INT64 -> Schema.create(Schema.Type.LONG);
      case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
      case BOOL -> Schema.create(Schema.Type.BOOLEAN);
      case STRING, JSON -> Schema.create(Schema.Type.STRING);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case NUMERIC -> LogicalTypes.decimal(38, 9).addToSchema(Schema.create(Schema.Type.BYTES));
      case BIGNUMERIC -> LogicalTypes.decimal(77, 38).addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIME -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case DATETIME ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    };
  }
}
