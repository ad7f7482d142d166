package io.trailbridge.fold;

import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The fold of inserts that cannot replace one another, so that each is a row as it stands. Logs and
 * initial loads get such batches, and need no index for them.
 */
record AppendFold(Changes changes, Keys keys) implements Fold {
  @Override
  public Fold again() {
    return this;
  }

  @Override
  public boolean isAmbiguous() {
    return false;
  }

  @Override
  public boolean hasAssumed() {
    return false;
  }

  @Override
  public boolean onlyInserts() {
    return true;
  }

  @Override
  public void forEachOrphan(IntConsumer change) {}

  @Override
  public void forEachRow(Consumer<FoldedRow> out) {
    FoldedRow row = new FoldedRow();
    row.whole = true;
    for (int change = 0; change < changes.count(); change++) {
      changes.readImage(change, row.image);
      out.accept(row);
    }
  }

  @Override
  public void forEachVersion(Consumer<FoldedRow> out) {
    throw new IllegalStateException("A table with a history is folded by key");
  }

  @Override
  public void forEachKey(Consumer<FoldedRow> out) {
    throw new IllegalStateException("Inserts look up no keys");
  }
}
