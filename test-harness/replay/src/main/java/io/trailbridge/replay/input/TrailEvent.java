package io.trailbridge.replay.input;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that Replicat finds in a trail. */
public sealed interface TrailEvent {

  /**
   * A change to one row, or a truncate. An image has one cell per column of the table, or is empty
   * where the trail holds none.
   *
   * @param last whether this change ends its source transaction
   */
  record RowChange(
      TableDefinition table,
      Kind kind,
      TrailPosition position,
      Commit commit,
      boolean last,
      List<Cell> before,
      List<Cell> after,
      Map<String, String> tokens)
      implements TrailEvent {
    /** This change as the end of its source transaction. */
    public RowChange asLast() {
      return new RowChange(table, kind, position, commit, true, before, after, tokens);
    }
  }

  /** A DDL statement. It falls between source transactions. */
  record Ddl(QualifiedName object, String text) implements TrailEvent {}

  /** Voids the unfinished source transaction before it. */
  record Rollback() implements TrailEvent {}

  /** What a change does. A key change is an update whose images differ in the key. */
  enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
  }

  /** The source transaction, as far as the input tells it. */
  record Commit(Instant time, @Nullable String csn, @Nullable String xid) {}
}
