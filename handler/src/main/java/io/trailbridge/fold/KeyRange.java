package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.Shape;
import io.trailbridge.value.Values;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a batch's keys have in common, from which its SQL gets constant bounds and NULL checks. */
public final class KeyRange {
  /** BigQuery clusters on four columns, and keyless tables have many. */
  private static final int MAX_BOUNDED = 4;

  private final int[] columns;
  private final boolean[] hasNull;
  private final @Nullable Bounds[] bounds;

  /** The least and greatest values of one column. */
  public static final class Bounds {
    private final ColumnType type;
    private final Extreme least = new Extreme();
    private final Extreme greatest = new Extreme();

    private Bounds(ColumnType type) {
      this.type = type;
    }

    public String least() {
      return Values.text(type, least.value);
    }

    public String greatest() {
      return Values.text(type, greatest.value);
    }

    private boolean isEmpty() {
      return least.bytes.size() == 0;
    }

    private boolean widenTo(Fields value) {
      if (isEmpty()) {
        least.set(value);
        greatest.set(value);
      } else if (Values.compare(type, value, greatest.value) > 0) {
        greatest.set(value);
      } else if (Values.compare(type, value, least.value) < 0) {
        least.set(value);
      } else {
        return false;
      }
      return true;
    }
  }

  private static final class Extreme {
    final Bytes bytes = new Bytes();
    final Fields value = new Fields();

    void set(Fields field) {
      bytes.resize(0);
      field.copyTo(bytes);
      value.over(bytes);
    }
  }

  KeyRange(Shape shape) {
    this.columns = shape.keyIndexes();
    this.hasNull = new boolean[shape.columns().size()];
    this.bounds = new Bounds[hasNull.length];
    IntStream.of(columns)
        .filter(column -> Values.isOrdered(shape.columns().get(column).type()))
        .limit(MAX_BOUNDED)
        .forEach(column -> bounds[column] = new Bounds(shape.columns().get(column).type()));
  }

  public boolean hasNull(int column) {
    return hasNull[column];
  }

  /** Empty if the column is not tracked, or is always NULL. */
  public Optional<Bounds> bounds(int column) {
    return Optional.ofNullable(bounds[column]).filter(found -> !found.isEmpty());
  }

  /** Includes a key, and tells whether it lay outside the bounds, as only a new key can. */
  boolean widenTo(Fields key) {
    boolean widened = false;
    for (int column : columns) {
      Bounds range = bounds[column];
      if (!key.seek(column)) {
        hasNull[column] = true;
      } else if (range != null) {
        widened |= range.widenTo(key);
      }
    }
    return widened;
  }
}
