package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.Shape;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * Numbers the distinct keys of one table in one batch, as BigQuery would tell them apart, and keeps
 * what is known of the mirror's rows under each.
 */
public final class Keys {
  /** What {@link #rowsBefore} gives where nobody has looked. */
  static final int UNKNOWN = -1;

  private static final int ADDRESS = 0;
  private static final int LENGTH = 1;
  private static final int ROWS_BEFORE = 2;
  private static final long NEGATIVE_ZERO = Double.doubleToLongBits(-0.0);

  private final Scratch scratch;
  private final int[] columns;
  private final boolean[] isFloat;
  private final Records keys;
  private final KeyRange range;
  private final Bytes probe = new Bytes();
  private final Bytes stored = new Bytes();
  private final Fields cursor = new Fields();
  private final CRC32C crc = new CRC32C();

  /** Open addressing. A slot holds a hash above a key's number. */
  private Records slots;

  private int slotBits;

  /**
   * How many keys have a slot. Those from a sequence are known to be new, so they wait for theirs
   * until some key has to be searched for.
   */
  private int indexed;

  private boolean looked;

  Keys(Shape shape, Scratch scratch, int expected) {
    this.scratch = scratch;
    this.columns = shape.keyIndexes();
    this.isFloat = new boolean[shape.columns().size()];
    IntStream.of(columns)
        .forEach(i -> isFloat[i] = shape.columns().get(i).type() == ColumnType.FLOAT64);
    this.keys = new Records(scratch, 3);
    this.range = new KeyRange(shape);
    this.slotBits = slotBitsFor(expected);
    this.slots = new Records(scratch, 1);
  }

  /** The size, as a power of two, of a hash table that so many keys fill by two thirds at most. */
  static int slotBitsFor(int count) {
    return Math.max(4, Long.SIZE - Long.numberOfLeadingZeros(count * 3L / 2));
  }

  public int count() {
    return keys.size();
  }

  public KeyRange range() {
    return range;
  }

  /** From now on the mirror is taken to have no row under a key, unless it is told otherwise. */
  public void assumeEmpty() {
    looked = true;
  }

  public void setRowsBefore(int key, long rows) {
    keys.set(key, ROWS_BEFORE, rows);
  }

  /** How many rows the mirror had under a key before the batch. */
  long rowsBefore(int key) {
    return looked ? keys.get(key, ROWS_BEFORE) : UNKNOWN;
  }

  /** Replaces a buffer's content with a key's fields. */
  public void read(int key, Bytes into) {
    scratch.read(keys.get(key, ADDRESS), keys.getInt(key, LENGTH), into);
  }

  /** The number of the key among some fields, which is new if the key is. */
  int numberOf(Fields fields) {
    if (probe(fields)) {
      return add();
    }
    slots.growTo(1 << slotBits);
    while (indexed < count()) {
      read(indexed + 1, stored);
      index(hash(stored));
    }
    int hash = hash(probe);
    int slot = home(hash);
    for (long found = slots.get(slot, 0); found != 0; found = slots.get(slot, 0)) {
      if ((int) (found >>> 32) == hash) {
        read((int) found, stored);
        if (stored.contentEquals(probe)) {
          return (int) found;
        }
      }
      slot = following(slot);
    }
    index(hash);
    return add();
  }

  /** The fields of the key that was last probed. Keys are equal if these bytes are. */
  Bytes probed() {
    return probe;
  }

  /** Takes the key from among some fields, and tells whether it widened the range. */
  boolean probe(Fields fields) {
    probe.resize(0);
    for (int column : columns) {
      if (fields.seek(column)) {
        fields.copyTo(probe);
        if (isFloat[column] && fields.number() == NEGATIVE_ZERO) {
          probe.resize(probe.size() - Long.BYTES);
          probe.writeFixed64(0);
        }
      }
    }
    return range.widenTo(cursor.over(probe));
  }

  private int hash(Bytes key) {
    crc.reset();
    crc.update(key.array(), 0, key.size());
    return (int) crc.getValue() * 0x9E3779B9;
  }

  private int add() {
    int key = keys.add();
    keys.set(key, ADDRESS, scratch.append(probe.array(), 0, probe.size()));
    keys.set(key, LENGTH, probe.size());
    return key;
  }

  /** Gives the next key a slot. */
  private void index(int hash) {
    place((long) hash << 32 | ++indexed);
    if (indexed > 3L << slotBits >> 2) {
      Records old = slots;
      slotBits++;
      slots = new Records(scratch, 1);
      slots.growTo(1 << slotBits);
      for (int i = 0; i < old.size(); i++) {
        if (old.get(i, 0) != 0) {
          place(old.get(i, 0));
        }
      }
    }
  }

  private void place(long hashAndKey) {
    int slot = home((int) (hashAndKey >>> 32));
    while (slots.get(slot, 0) != 0) {
      slot = following(slot);
    }
    slots.set(slot, 0, hashAndKey);
  }

  private int home(int hash) {
    return hash >>> (Integer.SIZE - slotBits);
  }

  private int following(int slot) {
    return (slot + 1) & ((1 << slotBits) - 1);
  }
}
