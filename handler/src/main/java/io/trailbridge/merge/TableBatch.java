package io.trailbridge.merge;

import io.trailbridge.change.Counts;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Place;
import io.trailbridge.change.Position;
import io.trailbridge.fold.Changes;
import io.trailbridge.fold.Scratch;
import io.trailbridge.journal.Entry;
import io.trailbridge.journal.JournalReader;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import java.time.Instant;

/** One table's share of a batch, less what the table has from an earlier attempt. */
final class TableBatch {
  final Shape shape;
  final Changes changes;
  final Changes rejected;
  final Counts counts = new Counts();

  private final Slot.TableProgress before;
  private final Place last = new Place(Position.START);
  private Instant time = Instant.EPOCH;

  TableBatch(Shape shape, Slot.TableProgress before, Scratch scratch) {
    this.shape = shape;
    this.before = before;
    this.changes = new Changes(shape, scratch);
    this.rejected = new Changes(shape, scratch);
  }

  /** Takes the reader's change, or tells that it needs a batch of its own. */
  boolean add(JournalReader reader, Entry.Transaction transaction) {
    Entry entry = reader.entry();
    Position position = entry.position();
    if (!position.isAfter(before.watermark())) {
      return true;
    }
    if (entry.letter() == Entry.REJECT) {
      rejected.add(reader.array(), entry, transaction);
      counts.add(Counts.Counter.REJECTS, 1);
    } else {
      if (entry.kind() != Operation.Kind.TRUNCATE) {
        changes.add(reader.array(), entry, transaction);
      } else if (!isEmpty() && (shape.keepsDeletedRows() || shape.keepsHistory())) {
        return false;
      } else {
        changes.truncate(transaction.clock());
      }
      counts.add(Counts.Counter.of(entry.kind()), 1);
      counts.add(Counts.Counter.ALTERED_VALUES, entry.altered());
    }
    last.set(position);
    time = transaction.time();
    return true;
  }

  boolean isEmpty() {
    return last.get().equals(Position.START);
  }

  Slot.TableProgress after() {
    return before.advanced(last.get(), time, counts);
  }
}
