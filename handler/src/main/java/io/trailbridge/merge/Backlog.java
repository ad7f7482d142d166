package io.trailbridge.merge;

import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.journal.Cursor;
import io.trailbridge.journal.Entry;
import io.trailbridge.journal.Journal;
import io.trailbridge.journal.JournalReader;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the journal holds beyond the state's cursor when a run starts: the watermarks and shapes
 * that the state table does not have yet, and whether a source transaction was left unfinished.
 */
final class Backlog {
  final Map<TableRef, Position> watermarks = new HashMap<>();
  final Map<TableRef, Shape> shapes = new HashMap<>();
  Mark head;
  long clock;
  Cursor wholeEnd;
  Entry.@Nullable Transaction unfinished;

  Backlog(Journal journal, Cursor applied, Slot.Progress progress) {
    head = progress.head();
    clock = progress.clock();
    wholeEnd = applied;
    try (JournalReader reader = journal.read(applied, journal.end())) {
      while (reader.next()) {
        Entry entry = reader.entry();
        if (entry.letter() == Entry.BEGIN) {
          unfinished = entry.transaction();
          clock = Math.max(clock, unfinished.clock());
        } else if (entry.letter() == Entry.END) {
          unfinished = null;
          wholeEnd = reader.cursor();
        } else if (!journal.shapes().isReleased(entry.shape())) {
          Shape shape = journal.shapes().get(entry.shape());
          watermarks.put(shape.table(), entry.position());
          shapes.put(shape.table(), shape);
          head = Batch.headAfter(head, entry.position(), entry.transaction());
        }
      }
    }
  }
}
