package io.trailbridge.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads what {@link Bytes} wrote. One reader can be pointed at run after run. */
public final class BytesReader {
  private byte[] array = new byte[0];
  private int at;
  private int end;

  public BytesReader over(Bytes bytes) {
    return over(bytes.array(), 0, bytes.size());
  }

  public BytesReader over(byte[] bytes, int from, int to) {
    array = bytes;
    at = from;
    end = to;
    return this;
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return at;
  }

  public boolean hasMore() {
    return at < end;
  }

  public int readByte() {
    return array[at++];
  }

  /** Reads a word at once, as {@link Bytes#writeVarint} writes. */
  public long readVarint() {

    long word =
        array.length - at >= Long.BYTES
            ? (long) Bytes.LONG.get(array, at)
            : (long) Bytes.LONG.get(Arrays.copyOfRange(array, at, at + Long.BYTES), 0);
    long ends = ~word & Bytes.CONTINUES;
    long value = word & (ends ^ (ends - 1));
    value = (value & 0x007F007F007F007FL) | (value & 0x7F007F007F007F00L) >>> 1;
    value = (value & 0x00003FFF00003FFFL) | (value & 0x3FFF00003FFF0000L) >>> 2;
    value = (value & 0x0FFFFFFFL) | (value & 0x0FFFFFFF00000000L) >>> 4;
    at += Long.numberOfTrailingZeros(ends) / Byte.SIZE + 1;
    if (ends == 0) {
      // The ninth byte continues only if the sign bit is set, so it can stand for that bit.
      value |= (long) array[at - 1] << 56;
      at += value < 0 ? 1 : 0;
    }
    return value;
  }

  public long readFixed64() {
    at += Long.BYTES;
    return (long) Bytes.LONG.get(array, at - Long.BYTES);
  }

  /** At least two bytes must follow it. */
  public long readFixed48() {
    at += 6;
    return (long) Bytes.LONG.get(array, at - 6) & 0xFFFF_FFFF_FFFFL;
  }

  /** Sooner than {@link #readVarint} for tags and lengths, which mostly take one byte or two. */
  public int readSmallVarint() {
    int first = array[at];
    if (first >= 0) {
      at++;
      return first;
    }
    int second = array[at + 1];
    if (second >= 0) {
      at += 2;
      return (first & 0x7F) | second << 7;
    }
    return (int) readVarint();
  }

  /** Passes over a length-prefixed run, and returns the offset of its content. */
  public int skipDelimited() {
    int length = readSmallVarint();
    at += length;
    return at - length;
  }

  public String readText() {
    int start = skipDelimited();
    return new String(array, start, at - start, UTF_8);
  }
}
