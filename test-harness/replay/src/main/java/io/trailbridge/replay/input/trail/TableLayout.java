package io.trailbridge.replay.input.trail;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.ColumnDefinition.Family;
import io.trailbridge.replay.input.TableDefinition;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A table, with the encoding of each column: all that is needed to read its row images. */
record TableLayout(TableDefinition definition, List<Encoding> encodings) {
  private static final int NULL_MARK = 0xFFFF;
  private static final int MAX_SCALE = 127;

  List<Cell> image(ByteBuffer bytes) {
    Cell[] cells = new Cell[encodings.size()];
    Arrays.fill(cells, Cell.Empty.ABSENT);
    if (!bytes.hasRemaining()) {
      throw new Malformed("a row of " + definition.name() + " has no columns");
    }
    while (bytes.hasRemaining()) {
      int index = Tokens.u16(bytes);
      if (index >= cells.length || cells[index] != Cell.Empty.ABSENT) {
        throw new Malformed("the row does not fit the columns of " + definition.name());
      }
      ColumnDefinition column = definition.columns().get(index);
      try {
        cells[index] = cell(column, encodings.get(index), Tokens.take(bytes, Tokens.u16(bytes)));
      } catch (Malformed e) {
        throw new Malformed(
            "in %s.%s, %s".formatted(definition.name(), column.name(), e.getMessage()));
      }
    }
    return List.of(cells);
  }

  private static Cell cell(ColumnDefinition column, Encoding encoding, ByteBuffer value) {
    int mark = Tokens.u16(value);
    if (mark == NULL_MARK) {
      return Cell.Empty.NULL;
    } else if (mark != 0) {
      throw new Malformed("the null indicator is unknown");
    } else if (column.largeObject()) {
      throw new Malformed("large objects cannot be read");
    }
    return switch (column.type()) {
      case 0, 1, 192 -> characters(column, encoding, value);
      case 64, 65 -> {
        if (Tokens.u16(value) != value.remaining()) {
          throw new Malformed("the value's two lengths differ");
        }
        yield characters(column, encoding, value);
      }
      case 130, 131, 132, 133, 134, 135 -> integer(column, Tokens.bytes(value));
      default -> throw new Malformed("data type " + column.type() + " cannot be read");
    };
  }

  private static Cell characters(ColumnDefinition column, Encoding encoding, ByteBuffer value) {
    return switch (column.family()) {
      case BINARY -> new Cell.Binary(ByteBuffer.wrap(Tokens.bytes(value)));
      case TEXT -> new Cell.Text((column.subType() == 1 ? Encoding.UTF16 : encoding).decode(value));
      case NUMBER, FLOAT, DATE, BOOLEAN -> new Cell.Text(Encoding.ASCII_PART.decode(value));
    };
  }

  /** Types come in signed and unsigned pairs of 2, 4 and 8 bytes, big-endian in every trail. */
  private static Cell integer(ColumnDefinition column, byte[] value) {
    if (value.length != 2 << ((column.type() - 130) / 2)
        || column.scale() < 0
        || column.scale() > MAX_SCALE
        || column.family() == Family.BINARY) {
      throw new Malformed("the integer's width or scale does not fit its type");
    }
    BigInteger unscaled = column.type() % 2 == 0 ? new BigInteger(value) : new BigInteger(1, value);
    return new Cell.Text(new BigDecimal(unscaled, column.scale()).toPlainString());
  }
}
