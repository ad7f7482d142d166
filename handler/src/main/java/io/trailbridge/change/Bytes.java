package io.trailbridge.change;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growable byte buffer that exposes its array, so that rows are built with no copying. */
public final class Bytes {
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_VARINT = 10;
  private static final long ONES = 0x0101010101010101L;

  /** The bit of each byte of a varint that says that another follows. */
  static final long CONTINUES = 0x8080808080808080L;

  /** By a varint's length, those bits of its first eight bytes. */
  private static final long[] CONTINUATIONS = new long[MAX_VARINT + 1];

  static {
    for (int length = 2; length <= MAX_VARINT; length++) {
      CONTINUATIONS[length] = CONTINUATIONS[length - 1] << Byte.SIZE | 0x80;
    }
  }

  private byte[] array;
  private int size;

  public Bytes() {
    this(64);
  }

  public Bytes(int capacity) {
    array = new byte[capacity];
  }

  /** Valid until the next write. */
  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  /** Cuts the content short, or extends it with whatever the array holds. */
  public void resize(int newSize) {
    ensure(newSize - size);
    size = newSize;
  }

  public ByteBuffer asBuffer() {
    return ByteBuffer.wrap(array, 0, size);
  }

  public boolean contentEquals(Bytes other) {
    return Arrays.equals(array, 0, size, other.array, 0, other.size);
  }

  public void writeByte(int value) {
    ensure(1);
    array[size++] = (byte) value;
  }

  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  public void write(byte[] source, int from, int to) {
    ensure(to - from);
    System.arraycopy(source, from, array, size, to - from);
    size += to - from;
  }

  public void writeReversed(byte[] source, int from, int to) {
    ensure(to - from + Long.BYTES);
    int end = to;
    // A word may reach back before the run. What it adds lies past the size.
    for (; end > from && end >= Long.BYTES; end -= Long.BYTES) {
      LONG.set(
          array, size + to - end, Long.reverseBytes((long) LONG.get(source, end - Long.BYTES)));
    }
    for (; end > from; end--) {
      array[size + to - end] = source[end - 1];
    }
    size += to - from;
  }

  public void writeZeros(int count) {
    ensure(count + Long.BYTES);
    LONG.set(array, size, 0L);
    if (count > Long.BYTES) {
      Arrays.fill(array, size, size + count, (byte) 0);
    }
    size += count;
  }

  /** Writes a word at once: a loop's end would be mispredicted for nearly every value. */
  public void writeVarint(long value) {
    ensure(MAX_VARINT);
    int length = (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
    long groups = (value & 0x0FFFFFFFL) | (value & 0x00FFFFFFF0000000L) << 4;
    groups = (groups & 0x00003FFF00003FFFL) | (groups & 0x0FFFC0000FFFC000L) << 2;
    groups = (groups & 0x007F007F007F007FL) | (groups & 0x3F803F803F803F80L) << 1;
    LONG.set(array, size, groups | CONTINUATIONS[length]);
    // The sign bit is what says that a tenth byte follows the ninth.
    array[size + 8] = (byte) (value >>> 56);
    array[size + 9] = 1;
    size += length;
  }

  /** The same bytes, sooner for tags and lengths, which mostly take one or two. */
  public void writeSmallVarint(int value) {
    if (value >>> 7 == 0) {
      writeByte(value);
    } else if (value >>> 14 == 0) {
      ensure(2);
      array[size++] = (byte) (value | 0x80);
      array[size++] = (byte) (value >>> 7);
    } else {
      writeVarint(value);
    }
  }

  public void writeFixed64(long value) {
    ensure(Long.BYTES);
    LONG.set(array, size, value);
    size += Long.BYTES;
  }

  public void writeFixed48(long value) {
    writeFixed64(value);
    size -= 2;
  }

  public void writeDelimited(byte[] source) {
    writeSmallVarint(source.length);
    write(source);
  }

  /** Starts a length-prefixed run, and returns what {@link #endDelimited} needs. */
  public int beginDelimited() {
    ensure(2);
    size += 2;
    return size;
  }

  /** Fills in the prefix. It was given two bytes, so only the longest runs have to move. */
  public void endDelimited(int start) {
    int length = size - start;
    if (length < 1 << 14) {
      array[start - 2] = (byte) (length | 0x80);
      array[start - 1] = (byte) (length >>> 7);
      return;
    }
    Bytes prefix = new Bytes();
    prefix.writeVarint(length);
    resize(size + prefix.size - 2);
    System.arraycopy(array, start, array, start + prefix.size - 2, length);
    System.arraycopy(prefix.array, 0, array, start - 2, prefix.size);
  }

  public void writeFourDigits(int number) {
    writeDigits(number, 4);
  }

  public void writeTenDigits(long number) {
    int high = (int) (number / 100_000_000);
    writeDigits(high, 2);
    writeDigits((int) (number - high * 100_000_000L), 8);
  }

  /** Whether an ASCII character is among those from an offset on. It looks at a word at once. */
  public boolean contains(int from, char wanted) {
    ensure(Long.BYTES);
    LONG.set(array, size, ~(wanted * ONES));
    long found = 0;
    for (int at = from; at < size; at += Long.BYTES) {
      long word = (long) LONG.get(array, at) ^ wanted * ONES;
      found |= (word - ONES) & ~word;
    }
    return (found & CONTINUES) != 0;
  }

  private void writeDigits(int number, int count) {
    ensure(Long.BYTES);
    long digits = number == 0 ? 0 : eightDigits(number);
    LONG.set(array, size, (digits | '0' * ONES) >>> ((Long.BYTES - count) * Byte.SIZE));
    size += count;
  }

  /** Splits a number below 10^8 into halves, quarters and then digits, each step in one word. */
  private static long eightDigits(int number) {
    long halves = number / 10_000 | (long) (number % 10_000) << 32;
    long hundreds = ((halves * 10_486) >>> 20) & 0x0000007F0000007FL;
    long quarters = hundreds | (halves - hundreds * 100) << 16;
    long tens = ((quarters * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (quarters - tens * 10) << 8;
  }

  private void ensure(int more) {
    if (array.length - size < more) {
      grow(more);
    }
  }

  private void grow(int more) {
    array = Arrays.copyOf(array, Math.max(size + more, array.length * 2));
  }
}
