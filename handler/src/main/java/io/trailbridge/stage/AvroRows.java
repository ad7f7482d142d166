package io.trailbridge.stage;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.config.ColumnType;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.fold.Images;
import io.trailbridge.fold.Keys;
import io.trailbridge.schema.Shape;
import io.trailbridge.value.CivilTime;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes folded rows in Avro's binary encoding, in the order of {@link StagedColumns}. */
final class AvroRows {
  /** The two branches of a nullable field, as Avro encodes 0 and 1. */
  static final int NULL = 0;

  static final int VALUE = 2;

  private final @Nullable Keys keys;
  private final Images images;
  private final ColumnType[] types;
  private final boolean[] isKey;
  private final int[] originColumns;
  private final boolean keyless;
  private final Fields values = new Fields();
  private final Fields keyValues = new Fields();
  private final Bytes key = new Bytes();

  AvroRows(Shape shape, @Nullable Keys keys) {
    this.keys = keys;
    this.images = new Images(shape);
    this.types = shape.columns().stream().map(Shape.Column::type).toArray(ColumnType[]::new);
    this.isKey = new boolean[types.length];
    IntStream.of(shape.keyIndexes()).forEach(column -> isKey[column] = true);
    this.originColumns = StagedColumns.originColumns(shape);
    this.keyless = shape.keyless();
  }

  void write(FoldedRow row, Bytes out) {
    byte[] image = row.image.array();
    boolean complete = images.isWhole(image, 0);
    writeCount(row.action.code(), out);
    out.writeByte(row.whole ? 1 : 0);
    out.writeByte(row.gone ? 1 : 0);
    writeCount(row.action == FoldedRow.Action.REMOVE ? row.key : keyless ? row.origin : 0, out);
    writeCount(row.copy, out);
    writeTime(row.since, out);
    writeTime(row.until, out);

    // A row that no change has described, such as a removal, gets its key from the index.
    boolean addsKey =
        !complete
            && (row.action == FoldedRow.Action.REMOVE
                || (!keyless && row.action != FoldedRow.Action.PUT));
    for (int first = 0; first < types.length; first += StagedColumns.MASK_BITS) {
      if (complete || row.action == FoldedRow.Action.PUT) {
        out.writeByte(0);
      } else {
        writeLong(mask(image, first), out);
      }
    }
    images.fields(image, 0, row.image.size(), values);
    if (addsKey) {
      readKey(row.key);
    }
    for (int column = 0; column < types.length; column++) {
      writeField(addsKey && isKey[column] ? keyValues : values, column, out);
    }

    if (row.action == FoldedRow.Action.DERIVE && !keyless) {
      readKey(row.origin);
      for (int column : originColumns) {
        writeField(keyValues, column, out);
      }
    } else {
      out.writeZeros(originColumns.length);
    }
  }

  private void readKey(int number) {
    requireNonNull(keys).read(number, key);
    keyValues.over(key);
  }

  private long mask(byte[] image, int first) {
    long mask = 0;
    for (int column = first;
        column < Math.min(types.length, first + StagedColumns.MASK_BITS);
        column++) {
      if (Images.isAbsent(image, 0, column) && (keyless || !isKey[column])) {
        mask |= 1L << (column - first);
      }
    }
    return mask;
  }

  private void writeField(Fields field, int column, Bytes out) {
    if (!field.seek(column)) {
      out.writeByte(NULL);
      return;
    }
    out.writeByte(VALUE);
    switch (types[column]) {
      case INT64, DATE, TIMESTAMP -> writeLong(field.number(), out);
      case DATETIME -> writeLong(CivilTime.epochMicros(field.number()), out);
      case TIME -> writeLong(CivilTime.microsOfDay(field.number()), out);
      case BOOL -> out.writeByte((int) field.number());
      case FLOAT64 -> out.writeFixed64(field.number());
      case STRING, BYTES, JSON -> {
        writeCount(field.end() - field.start(), out);
        out.write(field.array(), field.start(), field.end());
      }
      case NUMERIC, BIGNUMERIC -> {
        // Avro's decimals are big-endian, and the Storage Write API's little-endian.
        writeCount(field.end() - field.start(), out);
        out.writeReversed(field.array(), field.start(), field.end());
      }
    }
  }

  private static void writeTime(long micros, Bytes out) {
    out.writeByte(micros == FoldedRow.NEVER ? NULL : VALUE);
    if (micros != FoldedRow.NEVER) {
      writeLong(micros, out);
    }
  }

  private static void writeCount(int count, Bytes out) {
    out.writeSmallVarint(count << 1);
  }

  private static void writeLong(long value, Bytes out) {
    out.writeVarint(value << 1 ^ value >> 63);
  }
}
