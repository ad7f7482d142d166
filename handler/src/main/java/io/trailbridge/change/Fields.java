package io.trailbridge.change;

/**
 * A cursor over parsed values, the one typed form that both modes work from.
 *
 * <p>The form is the protobuf that the Storage Write API takes, in column order, with column 0 as
 * field 1. A NULL has no field. Each value has one encoding, so equal keys have equal bytes.
 */
public final class Fields {
  public static final int VARINT = 0;
  public static final int FIXED64 = 1;
  public static final int DELIMITED = 2;

  /** What {@link #column} gives after the last field. */
  public static final int END = Integer.MAX_VALUE;

  private final BytesReader reader = new BytesReader();
  private int column;
  private int fieldStart;
  private int valueStart;
  private long number;

  public static int tag(int column, int wireType) {
    return (column + 1) << 3 | wireType;
  }

  /** Moves to the first field of a run. */
  public Fields over(byte[] bytes, int from, int to) {
    reader.over(bytes, from, to);
    advance();
    return this;
  }

  public Fields over(Bytes bytes) {
    return over(bytes.array(), 0, bytes.size());
  }

  public void advance() {
    if (!reader.hasMore()) {
      column = END;
      return;
    }
    fieldStart = reader.offset();
    int tag = reader.readSmallVarint();
    column = (tag >>> 3) - 1;
    switch (tag & 7) {
      case VARINT -> number = reader.readVarint();
      case FIXED64 -> number = reader.readFixed64();
      default -> valueStart = reader.skipDelimited();
    }
  }

  /** Moves forward to a column, and tells whether it has a value. */
  public boolean seek(int wanted) {
    while (column < wanted) {
      advance();
    }
    return column == wanted;
  }

  public int column() {
    return column;
  }

  /** The value of a field that is not delimited. */
  public long number() {
    return number;
  }

  public byte[] array() {
    return reader.array();
  }

  /** Where a delimited value starts in {@link #array}. */
  public int start() {
    return valueStart;
  }

  public int end() {
    return reader.offset();
  }

  public void copyTo(Bytes out) {
    out.write(reader.array(), fieldStart, reader.offset());
  }
}
