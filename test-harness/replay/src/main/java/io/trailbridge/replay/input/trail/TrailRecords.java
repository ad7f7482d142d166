package io.trailbridge.replay.input.trail;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The whole records of one file. {@code rba} is the offset of the next record, and the framing's
 * byte order is that of the first.
 */
final class TrailRecords implements Cursor<TrailRecord> {
  /** A record's length field has 16 bits. */
  static final int MAX_BYTES = 0xFFFF;

  private final TrailFile file;
  private final LongConsumer onCutShort;
  private final InputStream in;
  private @Nullable ByteOrder order;
  private long rba;

  /** Tells {@code onCutShort} the offset of a record that the file ends inside. */
  TrailRecords(TrailFile file, LongConsumer onCutShort) {
    this.file = file;
    this.onCutShort = onCutShort;
    this.in = file.source().open();
    this.rba = file.headerLength();
  }

  @Override
  public @Nullable TrailRecord next() {
    try {
      if (order == null) {
        in.skipNBytes(rba);
        order = framingOrder(InputFile.peek(in, MAX_BYTES));
      }
      ByteBuffer head = ByteBuffer.wrap(InputFile.peek(in, Tokens.HEAD_BYTES)).order(order);
      if (!head.hasRemaining()) {
        return null;
      } else if (head.get(0) != 'G' || (head.limit() > 1 && head.get(1) != 1)) {
        throw new Malformed("no record starts here");
      }
      int length = Math.max(Tokens.HEAD_BYTES, declaredLength(head));
      ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(length)).order(order);
      if (isCutShort(bytes)) {
        onCutShort.accept(rba);
        return null;
      }
      TrailRecord record = TrailRecord.of(file, rba, body(bytes));
      rba += length;
      return record;
    } catch (Malformed e) {
      throw TrailFile.refusal(file.source(), rba, e);
    } catch (IOException e) {
      throw file.source().unreadable(e);
    }
  }

  /** The order in which the first record's first token, its header, has the smaller length. */
  private static ByteOrder framingOrder(byte[] first) {
    boolean little =
        first.length >= 8 && Byte.toUnsignedInt(first[6]) > Byte.toUnsignedInt(first[7]);
    return little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
  }

  private static int declaredLength(ByteBuffer record) {
    return record.limit() < Tokens.HEAD_BYTES ? MAX_BYTES : Short.toUnsignedInt(record.getShort(2));
  }

  /** Whether the bytes are only the start of a record, as its writer leaves them for a moment. */
  static boolean isCutShort(ByteBuffer record) {
    if (declaredLength(record) <= record.limit()) {
      return false;
    }
    // A closing token among the bytes shows that the length is wrong, rather than the file short.
    for (int at = Tokens.HEAD_BYTES; at + Tokens.HEAD_BYTES <= record.limit(); ) {
      if (record.get(at) == 'Z') {
        throw new Malformed("the record ends before its length says");
      }
      at += Tokens.HEAD_BYTES + Short.toUnsignedInt(record.getShort(at + 2));
    }
    return true;
  }

  /** What lies between a record's opening and closing tokens. */
  static ByteBuffer body(ByteBuffer record) {
    int close = record.limit() - Tokens.HEAD_BYTES;
    if (close < Tokens.HEAD_BYTES
        || record.get(close) != 'Z'
        || record.get(close + 1) != record.get(1)
        || record.getShort(close + 2) != record.getShort(2)) {
      throw new Malformed("the record does not end where its length says");
    }
    return record.slice(Tokens.HEAD_BYTES, close - Tokens.HEAD_BYTES).order(record.order());
  }

  @Override
  public void close() {
    file.source().close(in);
  }
}
