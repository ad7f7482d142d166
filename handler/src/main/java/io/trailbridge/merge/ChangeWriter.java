package io.trailbridge.merge;

import io.trailbridge.change.BadChange;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.RawImage;
import io.trailbridge.fold.Images;
import io.trailbridge.journal.Entry;
import io.trailbridge.schema.RowEncoder;
import java.util.BitSet;

/** Encodes the operations of one shape as journal records. */
final class ChangeWriter {
  /** BigQuery takes Avro blocks of up to 16 MB. */
  private static final int MAX_CHANGE_BYTES = 15_900_000;

  private final RowEncoder encoder;
  private final int shape;
  private final Images images;

  ChangeWriter(RowEncoder encoder, int shape) {
    this.encoder = encoder;
    this.shape = shape;
    this.images = new Images(encoder.shape());
  }

  /** Appends an image of a row that is complete as it is, as those of the rejects table are. */
  static void writePlainImage(RowEncoder encoder, RawImage row, Bytes out) {
    int unused = new Images(encoder.shape()).begin(out);
    BitSet unusedToo = encoder.writeValues(row, RawImage.NONE, out);
  }

  /**
   * Appends a record.
   *
   * @throws BadChange having appended nothing
   */
  void write(Operation operation, Position position, Bytes out) {
    int start = out.size();
    try {
      Entry.beginChange(operation.kind().letter(), shape, position, out);
      writeOldKey(operation, out);
      writeImage(operation, out);
      if (out.size() - start > MAX_CHANGE_BYTES) {
        throw encoder.tooLarge(operation, out.size() - start, MAX_CHANGE_BYTES);
      }
      out.writeSmallVarint(encoder.takeAlteredCount());
    } catch (BadChange bad) {
      out.resize(start);
      int unused = encoder.takeAlteredCount();
      throw bad;
    }
  }

  /** Appends a record that moves this table's watermark, and has a row for the rejects table. */
  void writeReject(RawImage row, RowEncoder rejects, Position position, Bytes out) {
    Entry.beginChange(Entry.REJECT, shape, position, out);
    out.writeSmallVarint(0);
    int image = out.beginDelimited();
    writePlainImage(rejects, row, out);
    out.endDelimited(image);
    out.writeSmallVarint(0);
  }

  private void writeOldKey(Operation operation, Bytes out) {
    int key = out.beginDelimited();
    switch (operation.kind()) {
      case INSERT -> encoder.requireKey(operation.after());
      case UPDATE, DELETE -> encoder.writeOldKey(operation, out);
      case TRUNCATE -> {}
    }
    out.endDelimited(key);
  }

  /** A delete says nothing new about its row, except in the meta columns. */
  private void writeImage(Operation operation, Bytes out) {
    int length = out.beginDelimited();
    int image = images.begin(out);
    BitSet absent =
        operation.kind() == Operation.Kind.DELETE
            ? encoder.writeValues(RawImage.NONE, RawImage.NONE, out)
            : encoder.writeValues(operation.after(), operation.before(), out);
    Images.markAbsent(absent, out, image);
    encoder.writeMeta(operation, operation.kind(), out);
    out.endDelimited(length);
  }
}
