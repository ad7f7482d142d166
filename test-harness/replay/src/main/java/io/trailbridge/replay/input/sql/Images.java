package io.trailbridge.replay.input.sql;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How much of a row the source logs for an update or a delete. */
public enum Images {
  /** Every column, before and after. */
  FULL,

  /**
   * The key and the changed columns, as GoldenGate logs by default. A large object never has a
   * before image.
   */
  COMPRESSED;

  /** Cuts down an input that has full images. */
  public Input apply(Input input) {
    return this == FULL ? input : new Compressed(input);
  }

  private record Compressed(Input full) implements Input {
    @Override
    @MustBeClosed
    public Stream<TrailEvent> events() {
      return full.events().map(event -> event instanceof RowChange row ? compress(row) : event);
    }
  }

  private static RowChange compress(RowChange row) {
    if (row.before().isEmpty()) {
      return row;
    }
    List<Cell> before = new ArrayList<>(row.before());
    List<Cell> after = new ArrayList<>(row.after());
    for (int i = 0; i < before.size(); i++) {
      ColumnDefinition column = row.table().columns().get(i);
      if (column.key()) {
        continue;
      }
      boolean changed = !after.isEmpty() && !after.get(i).equals(before.get(i));
      if (!changed || column.largeObject()) {
        before.set(i, Cell.Empty.ABSENT);
      }
      if (!changed && !after.isEmpty()) {
        after.set(i, Cell.Empty.ABSENT);
      }
    }
    return new RowChange(
        row.table(),
        row.kind(),
        row.position(),
        row.commit(),
        row.last(),
        before,
        after,
        row.tokens());
  }
}
