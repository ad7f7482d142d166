package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * A batch's rows for the history table: what each source transaction left under each key that it
 * touched, valid until the next one that did.
 */
final class Versions {
  // By key.
  private static final int FIRST_TOUCHED = 0;
  private static final int LAST_TOUCHED = 1;
  private static final int CURRENT = 2;

  // By version.
  private static final int KEY = 0;
  private static final int ROW = 1;
  private static final int SINCE = 2;
  private static final int UNTIL = 3;

  private final Rows rows;
  private final Records keys;
  private final Records versions;
  private final Bytes buffer = new Bytes();
  private int firstOfTransaction = 1;

  Versions(Scratch scratch, Rows rows) {
    this.rows = rows;
    this.keys = new Records(scratch, 3);
    this.versions = new Records(scratch, 4);
  }

  /** Ends the key's version, and opens one that {@link #endTransaction} fills. */
  void touch(int key, long clock) {
    keys.growTo(key);
    if (keys.get(key, LAST_TOUCHED) == clock) {
      return;
    }
    int current = keys.getInt(key, CURRENT);
    if (current == Records.NONE) {
      keys.set(key, FIRST_TOUCHED, clock);
    } else {
      versions.set(current, UNTIL, clock);
    }
    int version = versions.add();
    versions.set(version, KEY, key);
    keys.set(key, CURRENT, version);
    keys.set(key, LAST_TOUCHED, clock);
  }

  /** The function gives the row under a key, or none. */
  void endTransaction(long clock, IntUnaryOperator rowUnder) {
    for (; firstOfTransaction <= versions.size(); firstOfTransaction++) {
      int row = rowUnder.applyAsInt(versions.getInt(firstOfTransaction, KEY));
      versions.set(firstOfTransaction, ROW, row);
      versions.set(firstOfTransaction, SINCE, clock);
      if (row != Records.NONE) {
        rows.flatten(row, buffer);
      }
    }
  }

  void forEach(Consumer<FoldedRow> out) {
    FoldedRow folded = new FoldedRow();
    for (int key = 1; key <= keys.size(); key++) {
      if (keys.get(key, CURRENT) != Records.NONE) {
        rows.describeRemoval(key, folded);
        folded.until = keys.get(key, FIRST_TOUCHED);
        out.accept(folded);
      }
    }
    for (int version = 1; version <= versions.size(); version++) {
      int row = versions.getInt(version, ROW);
      if (row != Records.NONE) {
        rows.describe(row, versions.getInt(version, KEY), folded);
        folded.since = versions.get(version, SINCE);
        folded.until = versions.get(version, UNTIL);
        out.accept(folded);
      }
    }
  }
}
