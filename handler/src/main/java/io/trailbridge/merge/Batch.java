package io.trailbridge.merge;

import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.fold.Scratch;
import io.trailbridge.journal.Cursor;
import io.trailbridge.journal.Entry;
import io.trailbridge.journal.Journal;
import io.trailbridge.journal.JournalReader;
import io.trailbridge.journal.Shapes;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Whole source transactions from the journal, sorted by table. In one batch a table has one shape,
 * and a truncate that must leave a trace comes before the table's other changes.
 */
final class Batch {
  final Map<TableRef, TableBatch> tables = new LinkedHashMap<>();
  Cursor end;
  Mark head;
  long clock;

  /** The transaction before which the batch should have ended, if it could not take one whole. */
  private Optional<Long> overrun = Optional.empty();

  /**
   * How much of the journal a batch may take.
   *
   * @param beforeClock the first transaction to leave out
   */
  record Extent(Cursor from, Cursor to, long maxBytes, long beforeClock) {
    Extent endingBefore(long clock) {
      return new Extent(from, to, maxBytes, clock);
    }
  }

  private Batch(Cursor start, Slot.Progress progress) {
    this.end = start;
    this.head = progress.head();
    this.clock = progress.clock();
  }

  static Batch read(Journal journal, Extent extent, StateTable state, Scratch scratch) {
    Batch batch = new Batch(extent.from(), state.progress());
    try (JournalReader reader = journal.read(extent.from(), extent.to())) {
      batch.fill(
          reader,
          extent,
          journal.shapes(),
          number -> batch.tableFor(journal.shapes().get(number), state, scratch));
    }
    return batch
        .overrun
        .map(cut -> read(journal, extent.endingBefore(cut), state, scratch))
        .orElse(batch);
  }

  static Mark headAfter(Mark head, Position position, Entry.Transaction transaction) {
    if (!position.isAfter(head.position()) || !position.inTrail()) {
      return head;
    }
    Instant time = transaction.time().isAfter(head.time()) ? transaction.time() : head.time();
    return new Mark(
        position, time, transaction.csn() != null ? transaction.csn() : head.csn(), List.of());
  }

  private void fill(
      JournalReader reader,
      Extent extent,
      Shapes shapes,
      IntFunction<Optional<TableBatch>> tableOfShape) {
    Map<Integer, Optional<TableBatch>> byShape = new HashMap<>();
    // A batch starts inside a transaction only where one could not be taken whole.
    Entry.Transaction transaction =
        new Entry.Transaction(Math.max(clock, 1), head.time(), head.csn(), null);
    long firstClock = -1;
    Position last = Position.START;
    int shape = -1;
    TableBatch table = null;
    Cursor reached = end;
    while (reader.next()) {
      Entry entry = reader.entry();
      if (entry.letter() == Entry.BEGIN) {
        if (entry.transaction().clock() >= extent.beforeClock()
            || reached.bytesAfter(extent.from()) >= extent.maxBytes()) {
          break;
        }
        head = headAfter(head, last, transaction);
        transaction = entry.transaction();
        clock = Math.max(clock, transaction.clock());
      } else if (entry.isChange() && !shapes.isReleased(entry.shape())) {
        if (entry.shape() != shape) {
          shape = entry.shape();
          table = byShape.computeIfAbsent(shape, tableOfShape::apply).orElse(null);
        }
        firstClock = firstClock < 0 ? transaction.clock() : firstClock;
        if (table == null || !table.add(reader, transaction)) {
          overrun =
              transaction.clock() == firstClock
                  ? Optional.empty()
                  : Optional.of(transaction.clock());
          break;
        }
        last = entry.position();
      }
      reached = reader.cursor();
    }
    end = reached;
    head = headAfter(head, last, transaction);
  }

  /** Empty if the batch has the table in another shape. */
  private Optional<TableBatch> tableFor(Shape shape, StateTable state, Scratch scratch) {
    TableBatch table =
        tables.computeIfAbsent(
            shape.table(),
            name ->
                new TableBatch(
                    shape,
                    state.get(Slot.TABLE, name).orElseGet(Slot.TableProgress::start),
                    scratch));
    return Optional.of(table).filter(found -> found.shape.equals(shape));
  }
}
