package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import java.util.function.Consumer;

/**
 * The states that rows pass through in a batch. A state is an image laid over an earlier state, and
 * never changes, so keeping an old one costs nothing.
 */
final class Rows {
  private static final int IMAGE = 0;
  private static final int LENGTH = 1;
  private static final int EARLIER = 2;

  /** The key, above the copy, of the mirror's row that this one began as. */
  private static final int ORIGIN = 3;

  /** Whether some change gave every column, so that the row can exist without its origin. */
  private static final int WHOLE = 4;

  private final Changes changes;
  private final Scratch scratch;
  private final Images images;
  private final Records states;
  private final Bytes earlier = new Bytes();

  Rows(Changes changes) {
    this.changes = changes;
    this.scratch = changes.scratch();
    this.images = new Images(changes.shape());
    this.states = new Records(scratch, 5);
  }

  /** A row of the mirror, as it was before the batch. The copy counts equal rows from 1. */
  int existing(int key, int copy) {
    int row = states.add();
    states.set(row, ORIGIN, (long) key << 32 | copy);
    return row;
  }

  /** The row that the current change makes out of nothing. */
  int inserted() {
    int row = withCurrentImage();
    states.set(row, WHOLE, 1);
    return row;
  }

  /** What the current change makes of a row. */
  int changed(int before) {
    int row = withCurrentImage();
    boolean whole = changes.isWhole();
    states.set(row, EARLIER, whole ? Records.NONE : before);
    states.set(row, ORIGIN, states.get(before, ORIGIN));
    states.set(row, WHOLE, whole ? 1 : states.get(before, WHOLE));
    return row;
  }

  /** Stores a row's image in one piece, so that later states need not look further back. */
  void flatten(int row, Bytes buffer) {
    if (states.getInt(row, EARLIER) != Records.NONE) {
      readImage(row, buffer);
      states.set(row, IMAGE, scratch.append(buffer.array(), 0, buffer.size()));
      states.set(row, LENGTH, buffer.size());
      states.set(row, EARLIER, Records.NONE);
    }
  }

  /** Describes a row for staging, as it stands under a key. */
  void describe(int row, int key, FoldedRow into) {
    long origin = states.get(row, ORIGIN);
    into.key = key;
    into.origin = (int) (origin >>> 32);
    into.copy = (int) origin;
    into.action = into.origin == Records.NONE ? FoldedRow.Action.PUT : FoldedRow.Action.DERIVE;
    into.whole = states.get(row, WHOLE) != 0;
    into.gone = false;
    readImage(row, into.image);
  }

  /** Describes the removal of what the mirror has under a key. */
  void describeRemoval(int key, FoldedRow into) {
    into.key = key;
    into.origin = Records.NONE;
    into.copy = 0;
    into.action = FoldedRow.Action.REMOVE;
    into.whole = false;
    into.gone = false;
    images.setEmpty(into.image);
  }

  void forEachKey(Keys keys, Consumer<FoldedRow> out) {
    FoldedRow folded = new FoldedRow();
    for (int key = 1; key <= keys.count(); key++) {
      describeRemoval(key, folded);
      out.accept(folded);
    }
  }

  private int withCurrentImage() {
    int row = states.add();
    states.set(row, IMAGE, changes.imageAddress());
    states.set(row, LENGTH, changes.imageLength());
    return row;
  }

  private void readImage(int row, Bytes into) {
    readOwnImage(row, into);
    for (int state = states.getInt(row, EARLIER);
        state != Records.NONE && !images.isWhole(into.array(), 0);
        state = states.getInt(state, EARLIER)) {
      readOwnImage(state, earlier);
      images.fill(into, earlier);
    }
  }

  private void readOwnImage(int row, Bytes into) {
    int length = states.getInt(row, LENGTH);
    if (length == 0) {
      images.setEmpty(into);
    } else {
      scratch.read(states.get(row, IMAGE), length, into);
    }
  }
}
