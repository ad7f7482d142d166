package io.trailbridge.pipeline;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;

/**
 * Gives positions to one table's rows in an initial load, where the trail's mean nothing.
 *
 * <p>A position is the row's number and a digest of the rows so far. When a load is run again, the
 * digest at the watermark proves that the rows passed over were the ones already written.
 */
final class LoadOrder {
  private final TableRef table;
  private final Position written;
  private final boolean repeatable;
  private Position committed;
  private Position last;

  private LoadOrder(TableRef table, Position written, Position start) {
    this.table = table;
    this.written = written;
    this.repeatable = start.equals(written);
    this.committed = start;
    this.last = start;
  }

  /** For a mirror with a key, where writing a row again does no harm. */
  static LoadOrder rewriting(TableRef table, Position written) {
    return new LoadOrder(table, written, written);
  }

  /** For a table where a row written again would be there twice. */
  static LoadOrder skipping(TableRef table, Position written) {
    return new LoadOrder(table, written, Position.START);
  }

  Position next(Operation operation) {
    if (operation.kind() != Operation.Kind.INSERT) {
      throw new Fault(
          Fault.Kind.INITIAL_LOAD,
          "An initial load has only inserts, but %s has a change of kind %s. Remove initialLoad for a trail of changes."
              .formatted(table, operation.kind()));
    }
    long digest =
        (last.rba() * 31 + Integer.toUnsignedLong(operation.after().digest()))
            % Position.MAX_NUMBER;
    last = new Position(Position.LOAD_EPOCH, last.seqno() + 1, digest, 0);
    if (last.seqno() == written.seqno() && !last.equals(written)) {
      throw otherRows();
    }
    return last;
  }

  void commit() {
    committed = last;
  }

  void rollback() {
    last = committed;
  }

  /** Refuses a load that ended before its rows were proved to be the earlier ones. */
  void finish() {
    if (!repeatable && committed.seqno() < written.seqno()) {
      throw otherRows();
    }
  }

  private Fault otherRows() {
    return new Fault(
        Fault.Kind.INITIAL_LOAD,
        ("Table %s has %s rows from an earlier load, and this one does not begin with the same"
             + " rows. Run that load again from its first row. Or drop the table, run trailbridge"
             + " reset --table, and load from the first row.")
            .formatted(table, written.seqno()));
  }
}
