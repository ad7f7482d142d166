package io.trailbridge.pipeline;

import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.Update;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A write protocol. Nothing is visible before {@link #commit}, and everything is durable after it.
 * Replicat's thread makes every call but those that report progress.
 */
public interface Sink extends AutoCloseable {
  /** Writes the operations of one shape of one table. */
  interface Writer {
    /**
     * Adds an operation to the open transaction.
     *
     * @throws BadChange having added nothing
     */
    void write(Operation operation, Position position);

    /** Adds a row of the rejects table in the operation's place. */
    void reject(Operation operation, Position position, String reason);
  }

  /** The last change that is safe, as far as the sink knew when it started. */
  Mark head();

  /** The last change of a table that was safe when the sink started. */
  Position watermark(TableRef table);

  /** Whether the journal is shorter than it was, so that Replicat must repeat its end. */
  boolean mayHaveLostChanges();

  /** The shape that a table was last written in. */
  Optional<Shape> shape(TableRef table);

  Writer writer(RowEncoder encoder);

  /** Opens a transaction, which may turn out to be a replay and write nothing. */
  void begin();

  /** Says that a source transaction ends at this position, whether or not that was written. */
  void endSourceTransaction(Position position);

  /** Whether {@link #applyDdl} might have something to do. */
  boolean follows(TableRef table, String ddl);

  /** Whether the same statement is among the last that were applied to the table. */
  boolean hasApplied(TableRef table, String ddl);

  /**
   * Applies DDL that came between the table's watermark and a position, unless that was done.
   *
   * @param alteredAt what {@link Slot#ALTERED} records
   */
  void applyDdl(
      SourceName source, String ddl, Position watermark, Position next, Position alteredAt);

  /** Returns the journal's end, or 0 if there is no journal. */
  long commit(Mark head);

  void rollback();

  /** Waits until what is committed is in the tables, so that they can be altered. */
  void settle();

  /**
   * Settles, and stops. No transaction is open.
   *
   * @return state rows that are still to be written
   */
  List<Update> finish(Mark head);

  Mark completeUpTo();

  Map<TableRef, Slot.TableProgress> progress();

  /** The bytes that are committed but not yet in the tables. */
  long backlog();

  @Override
  void close();
}
