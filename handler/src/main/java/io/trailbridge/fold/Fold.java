package io.trailbridge.fold;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The net effect of one table's changes. The fold cannot see the mirror, so where it has not been
 * told, it takes an update to find its row, and the MERGE checks that.
 */
public interface Fold {
  /** Folds. To fold again with more knowledge, fill in {@link #keys} and call {@link #again}. */
  static Fold of(Changes changes) {
    Optional<Keys> appended = changes.appendedKeys();
    if (appended.isPresent()) {
      return new AppendFold(changes, appended.get());
    }
    Keys keys = new Keys(changes.shape(), changes.scratch(), changes.count());
    if (changes.truncatedAt().isPresent()) {
      keys.assumeEmpty();
    }
    return changes.shape().keyless()
        ? new KeylessFold(changes, keys)
        : new KeyedFold(changes, keys);
  }

  Fold again();

  Keys keys();

  /** Whether the result means nothing until it is known which keys the mirror has. */
  boolean isAmbiguous();

  /** Whether any partial update was taken to find its row. */
  boolean hasAssumed();

  /** Whether no change looked for a row in the mirror, and none left a key empty. */
  boolean onlyInserts();

  /** Passes on the indexes of the partial updates that found no row, and were left out. */
  void forEachOrphan(IntConsumer change);

  void forEachRow(Consumer<FoldedRow> out);

  /** The rows for the history table. */
  void forEachVersion(Consumer<FoldedRow> out);

  /** Passes on each key as a removal, which is how keys are staged for a look-up. */
  void forEachKey(Consumer<FoldedRow> out);
}
