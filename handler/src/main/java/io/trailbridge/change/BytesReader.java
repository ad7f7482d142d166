package io.trailbridge.change;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  public long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public long readFixed64() {
    at += Long.BYTES;
    return (long) Bytes.LONG.get(array, at - Long.BYTES);
  }

  /** Passes over a length-prefixed run, and returns the offset of its content. */
  public int skipDelimited() {
    int length = (int) readVarint();
    at += length;
    return at - length;
  }

  public String readText() {
    int start = skipDelimited();
    return new String(array, start, at - start, UTF_8);
  }
}
