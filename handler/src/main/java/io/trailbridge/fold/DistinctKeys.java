package io.trailbridge.fold;

import com.google.common.hash.Hashing;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.schema.Shape;
import java.util.function.IntFunction;

/**
 * Proves that no two inserts share a key, for a fraction of what numbering the keys costs. Should
 * two keys share only a fingerprint, the proof fails, and the batch just takes the longer way.
 */
final class DistinctKeys {
  private final Scratch scratch;
  private final Keys keys;
  private final Records fingerprints;

  /**
   * How many of the first keys each lay outside the range of those before, as keys from a sequence
   * do. They need fingerprints only if others follow.
   */
  private int rising;

  DistinctKeys(Shape shape, Scratch scratch) {
    this.scratch = scratch;
    this.keys = new Keys(shape, scratch, 0);
    this.fingerprints = new Records(scratch, 1);
  }

  void add(Fields row) {
    if (keys.probe(row) && fingerprints.size() == 0) {
      rising++;
    } else {
      addFingerprint();
    }
  }

  /** They know their range, and have no numbers. */
  Keys keys() {
    return keys;
  }

  /** Takes a way to read the rows again, by their order of arrival. */
  boolean prove(IntFunction<Fields> rows) {
    if (fingerprints.size() == 0) {
      return true;
    }
    while (rising > 0) {
      keys.probe(rows.apply(--rising));
      addFingerprint();
    }
    return fingerprintsDiffer();
  }

  private void addFingerprint() {
    Bytes key = keys.probed();
    long hash = Hashing.farmHashFingerprint64().hashBytes(key.array(), 0, key.size()).asLong();
    fingerprints.set(fingerprints.add(), 0, hash | 1); // Zero marks an empty slot.
  }

  /** In a loop this short, the processor waits for several of the table's cache misses at once. */
  private boolean fingerprintsDiffer() {
    int bits = Keys.slotBitsFor(fingerprints.size());
    Records slots = new Records(scratch, 1);
    slots.growTo(1 << bits);
    for (int i = 1; i <= fingerprints.size(); i++) {
      long fingerprint = fingerprints.get(i, 0);
      int slot = (int) (fingerprint >>> (Long.SIZE - bits));
      for (long found = slots.get(slot, 0); found != 0; found = slots.get(slot, 0)) {
        if (found == fingerprint) {
          return false;
        }
        slot = (slot + 1) & ((1 << bits) - 1);
      }
      slots.set(slot, 0, fingerprint);
    }
    return true;
  }
}
