package io.trailbridge.fold;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Fields;
import io.trailbridge.change.Operation;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Folds a table with a key to one row per key, following each row through its key changes.
 *
 * <p>Within a statement such as {@code SET id = id + 1}, a row can move onto a key whose own row
 * has yet to move on. The older row is then displaced, not replaced: the next change to that key in
 * the same transaction is its. If none comes, the newcomer has replaced it.
 */
final class KeyedFold implements Fold {
  // Where a row's number is expected: the mirror's row if it has one, or no row.
  private static final int UNTOUCHED = 0;
  private static final int VACANT = -1;

  private static final int ROW = 0;
  private static final int DISPLACED = 1;
  private static final int DISPLACED_AT = 2;

  /** The last row to leave the key, for a table that keeps deleted rows. */
  private static final int DEPARTED = 3;

  private final Changes changes;
  private final Keys keys;
  private final Rows rows;
  private final Records slots;
  private final Records orphans;
  private final @Nullable Versions versions;
  private final boolean keepsDeleted;
  private boolean ambiguous;
  private boolean assumed;
  private boolean onlyInserts = true;
  private long clock;

  KeyedFold(Changes changes, Keys keys) {
    this.changes = changes;
    this.keys = keys;
    this.rows = new Rows(changes);
    this.slots = new Records(changes.scratch(), 4);
    this.orphans = new Records(changes.scratch(), 1);
    this.versions = changes.shape().keepsHistory() ? new Versions(changes.scratch(), rows) : null;
    this.keepsDeleted = changes.shape().keepsDeletedRows();
    for (int change = 0; change < changes.count(); change++) {
      apply(change);
    }
    endTransaction();
    slots.growTo(keys.count());
  }

  @Override
  public Fold again() {
    return new KeyedFold(changes, keys);
  }

  @Override
  public Keys keys() {
    return keys;
  }

  @Override
  public boolean isAmbiguous() {
    return ambiguous;
  }

  @Override
  public boolean hasAssumed() {
    return assumed;
  }

  @Override
  public boolean onlyInserts() {
    return onlyInserts;
  }

  @Override
  public void forEachOrphan(IntConsumer change) {
    orphans.forEachInt(change);
  }

  @Override
  public void forEachRow(Consumer<FoldedRow> out) {
    FoldedRow folded = new FoldedRow();
    for (int key = 1; key <= keys.count(); key++) {
      int row = slots.getInt(key, ROW);
      int shown = row == VACANT ? slots.getInt(key, DEPARTED) : row;
      if (shown != Records.NONE) {
        rows.describe(shown, key, folded);
        folded.gone = row == VACANT;
        folded.action = folded.origin == key ? FoldedRow.Action.PATCH : folded.action;
        out.accept(folded);
      } else if (row == VACANT && !keepsDeleted && keys.rowsBefore(key) != 0) {
        rows.describeRemoval(key, folded);
        out.accept(folded);
      }
    }
  }

  @Override
  public void forEachVersion(Consumer<FoldedRow> out) {
    requireNonNull(versions).forEach(out);
  }

  @Override
  public void forEachKey(Consumer<FoldedRow> out) {
    rows.forEachKey(keys, out);
  }

  private void apply(int change) {
    Operation.Kind kind = changes.moveTo(change).kind();
    if (changes.clock() != clock) {
      endTransaction();
      clock = changes.clock();
    }
    if (kind == Operation.Kind.INSERT) {
      int key = slot(changes.newValues());
      slots.set(key, DISPLACED_AT, 0);
      occupy(key, rows.inserted());
      return;
    }
    int from = slot(changes.oldKey());
    int row = take(from);
    if (kind == Operation.Kind.DELETE) {
      depart(from, row == VACANT || !keepsDeleted ? row : rows.changed(row));
    } else if (row == VACANT && !changes.isWhole()) {
      orphans.set(orphans.add(), 0, change);
    } else {
      int to = slot(changes.newValues());
      if (to != from) {
        depart(from, row);
      }
      arrive(to, row == VACANT ? rows.inserted() : rows.changed(row));
    }
  }

  /** Takes from a key the row that a change to it means. */
  private int take(int key) {
    if (slots.get(key, DISPLACED_AT) == clock) {
      slots.set(key, DISPLACED_AT, 0);
      int displaced = slots.getInt(key, DISPLACED);
      if (displaced != UNTOUCHED) {
        return displaced;
      }
      // 1 to 2 and 2 to 3 is a shift if the mirror has row 2, and one row moving twice if not.
      ambiguous |= keys.rowsBefore(key) == Keys.UNKNOWN;
      if (keys.rowsBefore(key) > 0) {
        return existing(key);
      }
    }
    int row = slots.getInt(key, ROW);
    slots.set(key, ROW, VACANT);
    if (row != UNTOUCHED) {
      return row;
    }
    return keys.rowsBefore(key) == 0 ? VACANT : existing(key);
  }

  private int existing(int key) {
    onlyInserts = false;
    assumed |= keys.rowsBefore(key) == Keys.UNKNOWN && changes.isPartialUpdate();
    return rows.existing(key, 1);
  }

  private void depart(int key, int row) {
    onlyInserts = false;
    if (row != VACANT && keepsDeleted) {
      slots.set(key, DEPARTED, row);
    }
    touch(key);
  }

  private void arrive(int key, int row) {
    int present = slots.getInt(key, ROW);
    if (present != VACANT) {
      slots.set(key, DISPLACED, present);
      slots.set(key, DISPLACED_AT, clock);
    }
    occupy(key, row);
  }

  private void occupy(int key, int row) {
    slots.set(key, ROW, row);
    touch(key);
  }

  private void touch(int key) {
    if (versions != null) {
      versions.touch(key, clock);
    }
  }

  private void endTransaction() {
    if (versions != null) {
      versions.endTransaction(clock, key -> Math.max(slots.getInt(key, ROW), Records.NONE));
    }
  }

  private int slot(Fields fields) {
    int key = keys.numberOf(fields);
    slots.growTo(key);
    return key;
  }
}
