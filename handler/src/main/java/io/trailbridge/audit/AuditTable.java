package io.trailbridge.audit;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Counts;
import io.trailbridge.change.Place;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.pipeline.Services;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One audit table: the open transaction's rows for it, and how far it is complete. */
final class AuditTable {
  final TableRef name;
  final Appender appender;
  final Deque<Chunk> chunks = new ArrayDeque<>();

  private final StateTable state;
  private volatile Slot.TableProgress progress;
  private @Nullable Shape shape;
  private boolean shapeRecorded;
  private @Nullable Chunk open;
  private int capacity = 256;
  private Counts counts = new Counts();
  private final Place last = new Place(Position.START);
  private Instant time = Instant.EPOCH;

  AuditTable(TableRef name, Services services, Streams streams) {
    this.name = name;
    this.state = services.state();
    this.progress = state.get(Slot.TABLE, name).orElseGet(Slot.TableProgress::start);
    this.appender =
        new Appender(
            name,
            services,
            streams,
            (stream, stored) -> state.commit(registration(stream, stored)));
  }

  Slot.TableProgress progress() {
    return progress;
  }

  void reshape(Shape newShape) {
    shape = newShape;
    shapeRecorded = state.get(Slot.SHAPE, name).equals(Optional.of(newShape));
  }

  /** The chunk to add the next change to. */
  Chunk chunkFor(RowFormat format) {
    if (open == null || !open.format.equals(format) || open.bytes().size() >= Chunk.TARGET_BYTES) {
      seal();
      open = new Chunk(format, capacity);
      chunks.add(open);
    }
    return open;
  }

  void added(Chunk chunk, int rows, Position position, Instant commitTime) {
    chunk.rows += rows;
    chunk.last = rows == 1 ? position : position.next();
    last.set(chunk.last);
    time = commitTime;
  }

  void count(Counts.Counter counter, int amount) {
    counts.add(counter, amount);
  }

  /** Ends the open chunk. Its size is the guess for the next, which saves growing the buffer. */
  void seal() {
    if (open != null) {
      capacity = Math.min(open.bytes().size(), Chunk.TARGET_BYTES) * 9 / 8 + 256;
      if (open.rows == 0) {
        chunks.removeLast();
      }
      open = null;
    }
  }

  /** Moves the chunks that are still in memory to disk. They are the last ones. */
  void spillTo(Spill spill) {
    seal();
    Iterator<Chunk> newestFirst = chunks.descendingIterator();
    while (newestFirst.hasNext() && newestFirst.next().spillTo(spill)) {}
  }

  /** The state rows that must be written before a stream's first append. */
  Update registration(Slot.OpenStream stream, Position stored) {
    shapeRecorded = true;
    // An earlier stream of this same commit may have stored more than the last one did.
    Position recorded =
        state.get(Slot.TABLE, name).map(Slot.TableProgress::watermark).orElse(Position.START);
    return new Update()
        .put(Slot.STREAM, name, stream)
        .put(Slot.TABLE, name, progress.reaching(Position.max(stored, recorded)))
        .put(Slot.SHAPE, name, requireNonNull(shape));
  }

  /** The state row of a shape that has changed under an open stream. */
  Optional<Update> takeNewShape() {
    if (shapeRecorded) {
      return Optional.empty();
    }
    shapeRecorded = true;
    return Optional.of(new Update().put(Slot.SHAPE, name, requireNonNull(shape)));
  }

  void commit() {
    progress = progress.advanced(last.get(), time, counts);
    rollback();
  }

  void rollback() {
    chunks.clear();
    open = null;
    counts = new Counts();
    last.set(Position.START);
  }
}
