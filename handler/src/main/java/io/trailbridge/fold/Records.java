package io.trailbridge.fold;

import java.util.Arrays;
import java.util.function.IntConsumer;

/** A growable array of records in scratch memory, each a few longs that start at zero. */
final class Records {
  /** Records are numbered from 1, so that 0 can mean none. */
  static final int NONE = 0;

  private static final int BLOCK_BITS = 7;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final Scratch scratch;
  private final int fields;
  private long[] blocks = new long[4];
  private int blockCount;
  private int size;

  Records(Scratch scratch, int fields) {
    this.scratch = scratch;
    this.fields = fields;
  }

  /** Also the number of the last record. */
  int size() {
    return size;
  }

  int add() {
    growTo(size + 1);
    return size;
  }

  void growTo(int count) {
    size = Math.max(size, count);
    while (blockCount <= size >>> BLOCK_BITS) {
      if (blockCount == blocks.length) {
        blocks = Arrays.copyOf(blocks, blockCount * 2);
      }
      blocks[blockCount++] = scratch.allocateLongs(BLOCK * fields);
    }
  }

  long get(int record, int field) {
    return scratch.getLong(index(record, field));
  }

  int getInt(int record, int field) {
    return (int) get(record, field);
  }

  void set(int record, int field, long value) {
    scratch.putLong(index(record, field), value);
  }

  /** Passes on the first field of every record. */
  void forEachInt(IntConsumer action) {
    for (int record = 1; record <= size; record++) {
      action.accept(getInt(record, 0));
    }
  }

  private long index(int record, int field) {
    return blocks[record >>> BLOCK_BITS] + (long) (record & (BLOCK - 1)) * fields + field;
  }
}
