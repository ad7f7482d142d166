package io.trailbridge.change;

import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row's values as GoldenGate gave them. Each column has a value, is NULL, or is absent. */
public final class RawImage {
  public static final RawImage NONE = new RawImage(0);

  private static final Object SQL_NULL = new Object();

  /** A String, a byte array, {@link #SQL_NULL}, or null for an absent column. */
  private final @Nullable Object[] cells;

  public RawImage(int columns) {
    cells = new Object[columns];
  }

  public void setText(int column, @Nullable String text) {
    cells[column] = text == null ? SQL_NULL : text;
  }

  public void setBytes(int column, byte[] bytes) {
    cells[column] = bytes;
  }

  public void setNull(int column) {
    cells[column] = SQL_NULL;
  }

  public boolean has(int column) {
    return column < cells.length && cells[column] != null;
  }

  /** The value of a column that this image has, if it is text. */
  public @Nullable String text(int column) {
    return cells[column] instanceof String text ? text : null;
  }

  /** The value of a column that this image has, if it is binary. */
  public byte @Nullable [] bytes(int column) {
    return cells[column] instanceof byte[] bytes ? bytes : null;
  }

  /** The value of a column that this image has, with bytes in Base64. */
  public @Nullable String printed(int column) {
    byte[] bytes = bytes(column);
    return bytes != null ? Base64.getEncoder().encodeToString(bytes) : text(column);
  }

  /** The chosen columns that this image has, printed and by name. */
  public Map<String, @Nullable String> printed(List<SourceColumn> columns, IntPredicate chosen) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    IntStream.range(0, columns.size())
        .filter(column -> has(column) && chosen.test(column))
        .forEach(column -> values.put(columns.get(column).name(), printed(column)));
    return values;
  }

  /** Whether both images have the column, spelt differently. */
  public boolean differs(RawImage other, int column) {
    return has(column)
        && other.has(column)
        && !Objects.deepEquals(cells[column], other.cells[column]);
  }

  /** A copy with only some of the columns. */
  public RawImage only(IntPredicate kept) {
    RawImage copy = new RawImage(cells.length);
    Arrays.setAll(copy.cells, column -> kept.test(column) ? cells[column] : null);
    return copy;
  }

  /** A hash of the values that is the same in every process. */
  public int digest() {
    int digest = 0;
    for (int column = 0; column < cells.length; column++) {
      digest = digest * 1_000_003 + Objects.hashCode(printed(column));
    }
    return digest;
  }
}
