package io.trailbridge.replay.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a binary trail file, in either byte order. */
public final class TrailBuilder {
  public static final int BEGIN = 0;
  public static final int MIDDLE = 1;
  public static final int END = 2;
  public static final int WHOLE = 3;
  private static final byte[] NULL = {-1, -1, 0, 0};

  /** A key, text, a number with two decimals, and a date. */
  public static final List<ColumnDefinition> CAR =
      List.of(
          new ColumnDefinition("ID", 134, 3, 2, 8, 0, true),
          new ColumnDefinition("MODEL", 64, 0, 1, 40, 0, false),
          new ColumnDefinition("PRICE", 134, 3, 2, 10, 2, false),
          new ColumnDefinition("SOLD", 192, 0, 12, 19, 0, false));

  private static final long JULIAN_2026 = 210_866_760_000_000_000L + 1_767_225_600_000_000L;

  private final ByteOrder order;
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private int tables;
  private int transactions;

  public TrailBuilder(ByteOrder order, int seqno) {
    this.order = order;
    record(
        'F',
        0,
        join(
            token(0x30, join(token(0x30, "GG\r\nTL\n\r".getBytes(UTF_8)), token(0x38, i32(seqno)))),
            token(0x32, token(0x33, i32(0)))));
  }

  /** A trail with each kind of record that can be read. */
  public static byte[] everyKind(ByteOrder order) {
    TrailBuilder trail = new TrailBuilder(order, 0).database(0).table("SHOP.CAR", CAR);
    byte[] key = trail.image(integer(1));
    byte[] row =
        trail.image(
            integer(1), trail.text("Škoda 日本"), integer(-1999), fixed("2026-01-31:13:05:00"));
    return trail
        .change(5, BEGIN, 1, row)
        .reference("SHOP.VAN", 1)
        .change(5, END, 2, trail.image(integer(2), trail.text(""), NULL, NULL))
        .change(151, WHOLE, 0, new byte[0])
        .change(15, WHOLE, 1, trail.image(integer(1), null, integer(5)))
        .change(134, WHOLE, 1, join(trail.i32(row.length), row, trail.image(integer(1), NULL)))
        .change(115, WHOLE, 1, join(trail.u16(key.length), key, trail.image(integer(3))))
        .change(135, WHOLE, 1, join(trail.i32(key.length), key, trail.image(integer(4))))
        .beforeImage(BEGIN, 1, trail.image(integer(4), trail.text("old")))
        .change(15, END, 1, trail.image(integer(4), trail.text("new")))
        .change(3, BEGIN, 1, key)
        .change(100, END, 2, new byte[0])
        .bytes();
  }

  public TrailBuilder database(int characterSet) {
    return metadata(1, 0, "", token(0x30, token(2, token(1, i32(characterSet)))));
  }

  public TrailBuilder table(String name, List<ColumnDefinition> columns) {
    byte[] list = u16(columns.size());
    for (ColumnDefinition column : columns) {
      ByteBuffer fields =
          buffer(44)
              .putShort(0, (short) column.type())
              .putInt(6, (int) column.length())
              .putInt(26, -1)
              .putShort(30, (short) column.nativeType())
              .putShort(32, (short) column.subType())
              .putShort(38, (short) column.scale())
              .putInt(40, column.key() ? 0x23 : 0x22);
      list = join(list, sized(sized(join(sized(column.name().getBytes(UTF_8)), array(fields)))));
    }
    return metadata(2, ++tables, name, wideToken(0x30, wideToken(3, list)));
  }

  public TrailBuilder reference(String name, int model) {
    tables++;
    return metadata(3, model, name, new byte[0]);
  }

  public TrailBuilder change(int type, int mark, int table, byte[] data) {
    return change(header(type, mark, data), u16(table), data, mark);
  }

  /** A change as releases before 12.2 write it. */
  public TrailBuilder change(int type, int mark, String table, byte[] data) {
    return change(header(type, mark, data), (table + "\0").getBytes(UTF_8), data, mark);
  }

  public TrailBuilder beforeImage(int mark, int table, byte[] data) {
    return change(header(15, mark, data).put(3, (byte) 'B'), u16(table), data, mark);
  }

  private TrailBuilder change(ByteBuffer header, byte[] table, byte[] data, int mark) {
    byte[] csn =
        mark == BEGIN || mark == WHOLE
            ? token('L', Integer.toString(++transactions).getBytes(UTF_8))
            : new byte[0];
    return raw(join(array(header), table), data, csn);
  }

  /** A record of a given header and data. */
  public TrailBuilder raw(byte[] header, byte[] data, byte[] tokens) {
    record(
        'G',
        1,
        join(token('H', header), data.length == 0 ? data : token('D', data), token('T', tokens)));
    return this;
  }

  public byte[] bytes() {
    return file.toByteArray();
  }

  /** An image of columns in order, where null leaves one out. */
  public byte[] image(byte[]... values) {
    return join(
        IntStream.range(0, values.length)
            .filter(i -> values[i] != null)
            .mapToObj(i -> join(u16(i), sized(values[i])))
            .toArray(byte[][]::new));
  }

  public byte[] text(String value) {
    return join(new byte[2], sized(value.getBytes(UTF_8)));
  }

  public static byte[] fixed(String value) {
    return join(new byte[2], value.getBytes(UTF_8));
  }

  public static byte[] integer(long value) {
    return array(ByteBuffer.allocate(10).putLong(2, value));
  }

  private TrailBuilder metadata(int kind, int index, String name, byte[] data) {
    ByteBuffer header = header(170, WHOLE, data).put(7, (byte) kind).putShort(26, (short) index);
    return raw(join(array(header), (name + "\0").getBytes(UTF_8)), data, new byte[0]);
  }

  private ByteBuffer header(int type, int mark, byte[] data) {
    return buffer(34)
        .put(0, (byte) 'E')
        .put(3, (byte) (type == 3 ? 'B' : 'A'))
        .putShort(4, (short) data.length)
        .put(6, (byte) type)
        .putLong(8, JULIAN_2026)
        .put(28, (byte) mark);
  }

  private void record(char id, int info, byte[] body) {
    byte[] length = u16(body.length + 8);
    file.writeBytes(
        join(
            new byte[] {(byte) id, (byte) info},
            length,
            body,
            new byte[] {'Z', (byte) info},
            length));
  }

  private byte[] token(int id, byte[] payload) {
    return join(new byte[] {(byte) id, 0}, sized(payload));
  }

  private byte[] wideToken(int id, byte[] payload) {
    return join(new byte[] {(byte) id, 0x40}, i32(payload.length), payload);
  }

  private byte[] sized(byte[] bytes) {
    return join(u16(bytes.length), bytes);
  }

  private byte[] u16(int value) {
    return array(buffer(2).putShort(0, (short) value));
  }

  private byte[] i32(int value) {
    return array(buffer(4).putInt(0, value));
  }

  private ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(order);
  }

  private static byte[] array(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.capacity()];
    buffer.get(0, bytes);
    return bytes;
  }

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Stream.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }
}
