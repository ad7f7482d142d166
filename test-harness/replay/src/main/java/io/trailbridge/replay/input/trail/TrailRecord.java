package io.trailbridge.replay.input.trail;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TrailPosition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A record after the file header, split into its parts.
 *
 * @param header its fixed fields, followed by a table's index or name
 */
record TrailRecord(
    TrailFile file, long rba, ByteBuffer header, ByteBuffer data, ByteBuffer tokens) {
  static final int DELETE = 3;
  static final int INSERT = 5;
  static final int UPDATE = 15;
  static final int TRUNCATE = 100;
  static final int KEY_UPDATE = 115;
  static final int LARGE_OBJECT = 116;
  static final int UNIFIED_UPDATE = 134;
  static final int UNIFIED_KEY_UPDATE = 135;
  static final int RESTART_AFTER_ABEND = 150;
  static final int RESTART = 151;
  static final int DDL = 160;
  static final int METADATA = 170;

  private static final int FIXED_BYTES = 34;
  private static final long UNIX_EPOCH_JULIAN_MICROS = 210_866_760_000_000_000L;
  private static final long YEAR_2200_MICROS = 7_258_118_400_000_000L;

  /** Splits a record's body. Its content may have another byte order than its framing. */
  static TrailRecord of(TrailFile file, long rba, ByteBuffer body) {
    ByteBuffer header = area(body, 'H');
    ByteBuffer data = area(body, 'D');
    ByteBuffer tokens = area(body, 'T');
    if (body.hasRemaining()) {
      throw new Malformed(
          "the record has an unknown area 0x%02X, perhaps of user tokens".formatted(body.get()));
    }
    if (header.remaining() < FIXED_BYTES || header.get(0) != 'E') {
      throw new Malformed("the record has no header");
    }
    if (!fits(header.order(ByteOrder.BIG_ENDIAN), data)
        && !fits(header.order(ByteOrder.LITTLE_ENDIAN), data)) {
      throw new Malformed("the record's header has an impossible length or time");
    }
    // The undo flag, system key, and marks of an incomplete or continued record.
    if ((header.get(2) | header.get(30) | header.get(31) | header.get(32)) != 0) {
      throw new Malformed("the record is continued in another, or comes from NonStop");
    }
    return new TrailRecord(file, rba, header, data.order(header.order()), tokens);
  }

  private static ByteBuffer area(ByteBuffer body, char id) {
    return body.hasRemaining() && body.get(body.position()) == id
        ? Tokens.next(body).payload()
        : Tokens.take(body, 0);
  }

  private static boolean fits(ByteBuffer header, ByteBuffer data) {
    return Short.toUnsignedInt(header.getShort(4)) == data.remaining()
        && micros(header) >= 0
        && micros(header) < YEAR_2200_MICROS;
  }

  private static long micros(ByteBuffer header) {
    return header.getLong(8) - UNIX_EPOCH_JULIAN_MICROS;
  }

  TrailPosition position() {
    return new TrailPosition(file.seqno(), rba);
  }

  Instant time() {
    return Instant.EPOCH.plus(micros(header), ChronoUnit.MICROS);
  }

  int type() {
    return Byte.toUnsignedInt(header.get(6));
  }

  /**
   * Metadata and the empty marks of Extract's restarts are all that is not part of a transaction.
   */
  boolean isChange() {
    boolean restart = type() == RESTART || type() == RESTART_AFTER_ABEND;
    return type() != METADATA && !(restart && data.limit() == 0);
  }

  boolean isBeforeImage() {
    return header.get(3) == 'B';
  }

  boolean beginsTransaction() {
    return transactionIndicator() == 0 || transactionIndicator() == 3;
  }

  boolean endsTransaction() {
    return transactionIndicator() >= 2;
  }

  private int transactionIndicator() {
    int indicator = Byte.toUnsignedInt(header.get(28));
    if (indicator > 3) {
      throw new Malformed("the transaction indicator " + indicator + " is unknown");
    }
    return indicator;
  }

  int metadataKind() {
    return Byte.toUnsignedInt(header.get(7));
  }

  /** The index of the table that a metadata record defines or refers to. */
  int metadataTableIndex() {
    return Short.toUnsignedInt(header.getShort(26));
  }

  /** A table's index, or its name and a NUL. */
  ByteBuffer table() {
    return header.slice(FIXED_BYTES, header.limit() - FIXED_BYTES).order(header.order());
  }

  InputException refusal(Malformed e) {
    return TrailFile.refusal(file.source(), rba, e);
  }
}
