package io.trailbridge.fold;

import io.trailbridge.change.Fields;
import io.trailbridge.change.Operation;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Folds a table without a key as a multiset. A row's values serve as its key, under which there may
 * be any number of equal rows; a change takes one of them, the batch's own first.
 */
final class KeylessFold implements Fold {
  /** The top of a stack of the batch's rows. */
  private static final int ADDED = 0;

  /** How many of the mirror's rows are taken. */
  private static final int TAKEN = 1;

  private static final int ROW = 0;
  private static final int BELOW = 1;

  private final Changes changes;
  private final Keys keys;
  private final Rows rows;
  private final Records slots;
  private final Records stacks;
  private final Records deleted;
  private final Records orphans;
  private boolean assumed;
  private boolean onlyInserts = true;

  KeylessFold(Changes changes, Keys keys) {
    this.changes = changes;
    this.keys = keys;
    this.rows = new Rows(changes);
    this.slots = new Records(changes.scratch(), 2);
    this.stacks = new Records(changes.scratch(), 2);
    this.deleted = new Records(changes.scratch(), 1);
    this.orphans = new Records(changes.scratch(), 1);
    for (int change = 0; change < changes.count(); change++) {
      apply(change);
    }
    slots.growTo(keys.count());
  }

  @Override
  public Fold again() {
    return new KeylessFold(changes, keys);
  }

  @Override
  public Keys keys() {
    return keys;
  }

  @Override
  public boolean isAmbiguous() {
    return false;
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
      if (slots.get(key, TAKEN) > 0) {
        rows.describeRemoval(key, folded);
        folded.copy = slots.getInt(key, TAKEN);
        out.accept(folded);
      }
      for (int top = slots.getInt(key, ADDED);
          top != Records.NONE;
          top = stacks.getInt(top, BELOW)) {
        rows.describe(stacks.getInt(top, ROW), key, folded);
        out.accept(folded);
      }
    }
    deleted.forEachInt(row -> {
      rows.describe(row, Records.NONE, folded);
      folded.gone = true;
      out.accept(folded);
    });
  }

  @Override
  public void forEachVersion(Consumer<FoldedRow> out) {
    throw new IllegalStateException("A table without a key has no history");
  }

  @Override
  public void forEachKey(Consumer<FoldedRow> out) {
    rows.forEachKey(keys, out);
  }

  private void apply(int change) {
    Operation.Kind kind = changes.moveTo(change).kind();
    int row = kind == Operation.Kind.INSERT ? Records.NONE : take(slot(changes.oldKey()));
    if (kind == Operation.Kind.DELETE) {
      if (row != Records.NONE && changes.shape().keepsDeletedRows()) {
        deleted.set(deleted.add(), 0, rows.changed(row));
      }
    } else if (row == Records.NONE && changes.isPartialUpdate()) {
      orphans.set(orphans.add(), 0, change);
    } else {
      int key = slot(changes.newValues());
      int top = stacks.add();
      stacks.set(top, ROW, row == Records.NONE ? rows.inserted() : rows.changed(row));
      stacks.set(top, BELOW, slots.get(key, ADDED));
      slots.set(key, ADDED, top);
    }
  }

  private int take(int key) {
    int top = slots.getInt(key, ADDED);
    if (top != Records.NONE) {
      slots.set(key, ADDED, stacks.get(top, BELOW));
      return stacks.getInt(top, ROW);
    }
    int taken = slots.getInt(key, TAKEN);
    if (taken == keys.rowsBefore(key)) {
      return Records.NONE;
    }
    onlyInserts = false;
    assumed |= keys.rowsBefore(key) == Keys.UNKNOWN && changes.isPartialUpdate();
    slots.set(key, TAKEN, taken + 1);
    return rows.existing(key, taken + 1);
  }

  private int slot(Fields fields) {
    int key = keys.numberOf(fields);
    slots.growTo(key);
    return key;
  }
}
