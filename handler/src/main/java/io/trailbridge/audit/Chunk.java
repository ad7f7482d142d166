package io.trailbridge.audit;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Position;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one append request. It holds whole changes, and never changes once it is sent. */
final class Chunk {
  /** Small enough to pipeline, and for the heap to treat as an ordinary object. */
  static final int TARGET_BYTES = 400_000;

  final RowFormat format;
  long tag;
  int rows;
  Position last = Position.START;

  /** Whether BigQuery may have stored it without our knowing. */
  boolean inDoubt;

  private @Nullable Bytes bytes;
  private @Nullable Supplier<Bytes> spilled;

  Chunk(RowFormat format, int capacity) {
    this.format = format;
    this.tag = format.tag();
    this.bytes = new Bytes(capacity);
  }

  Bytes bytes() {
    if (bytes == null) {
      bytes = requireNonNull(spilled).get();
    }
    return bytes;
  }

  /** Tells whether the chunk was still in memory. */
  boolean spillTo(Spill spill) {
    if (bytes == null) {
      return false;
    }
    spilled = spill.add(bytes);
    bytes = null;
    return true;
  }
}
