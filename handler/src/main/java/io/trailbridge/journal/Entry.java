package io.trailbridge.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.BytesReader;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.value.CivilTime;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One record of the journal, and the only code that knows their layout. A source transaction is a
 * BEGIN, its changes and an END. One object is read into again and again.
 */
public final class Entry {
  public static final char BEGIN = 'B';
  public static final char END = 'E';

  /** A change that is for the rejects table. Other changes have their operation's letter. */
  public static final char REJECT = 'R';

  /** A position is stored as two pairs of a small and a large number, in six bytes each. */
  private static final int LARGE_BITS = 34;

  private static final long LARGE = (1L << LARGE_BITS) - 1;

  private char letter;
  private Transaction transaction = new Transaction(0, Instant.EPOCH, null, null);
  private int start;
  private int end;
  private int shape;
  private long epochAndSeqno;
  private long subAndRba;
  private int keyStart;
  private int keyEnd;
  private int imageStart;
  private int imageEnd;
  private int altered;

  /**
   * A source transaction.
   *
   * @param clock its commit time in microseconds, raised if need be to be later than the last one's
   */
  public record Transaction(long clock, Instant time, @Nullable String csn, @Nullable String xid) {
    void writeTo(Bytes out) {
      out.writeByte(BEGIN);
      out.writeVarint(clock);
      out.writeVarint(CivilTime.micros(time));
      out.writeDelimited(requireNonNullElse(csn, "").getBytes(UTF_8));
      out.writeDelimited(requireNonNullElse(xid, "").getBytes(UTF_8));
    }
  }

  /**
   * Starts a change. The caller adds the old key and the new image, each delimited, and then the
   * count of altered values.
   */
  public static void beginChange(char letter, int shape, Position position, Bytes out) {
    out.writeByte(letter);
    out.writeSmallVarint(shape);
    out.writeFixed48(
        (long) (position.epoch() - Position.LOAD_EPOCH) << LARGE_BITS | position.seqno());
    out.writeFixed48((long) position.sub() << LARGE_BITS | position.rba());
  }

  public void read(BytesReader in) {
    start = in.offset();
    letter = (char) in.readByte();
    if (letter == BEGIN) {
      transaction =
          new Transaction(
              in.readVarint(), CivilTime.instant(in.readVarint()), optional(in), optional(in));
    } else if (letter != END) {
      shape = in.readSmallVarint();
      epochAndSeqno = in.readFixed48();
      subAndRba = in.readFixed48();
      keyStart = in.skipDelimited();
      keyEnd = in.offset();
      imageStart = in.skipDelimited();
      imageEnd = in.offset();
      altered = in.readSmallVarint();
    }
    end = in.offset();
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public char letter() {
    return letter;
  }

  public boolean isChange() {
    return letter != BEGIN && letter != END;
  }

  /** For a change that is not a reject. */
  public Operation.Kind kind() {
    return switch (letter) {
      case 'I' -> Operation.Kind.INSERT;
      case 'U' -> Operation.Kind.UPDATE;
      case 'D' -> Operation.Kind.DELETE;
      case 'T' -> Operation.Kind.TRUNCATE;
      default -> throw new IllegalStateException("Record " + letter + " is no operation");
    };
  }

  /** That of the last BEGIN read. */
  public Transaction transaction() {
    return transaction;
  }

  public int shape() {
    return shape;
  }

  public Position position() {
    return new Position(
        (int) (epochAndSeqno >>> LARGE_BITS) + Position.LOAD_EPOCH,
        epochAndSeqno & LARGE,
        subAndRba & LARGE,
        (int) (subAndRba >>> LARGE_BITS));
  }

  public int keyStart() {
    return keyStart;
  }

  public int keyEnd() {
    return keyEnd;
  }

  public int imageStart() {
    return imageStart;
  }

  public int imageEnd() {
    return imageEnd;
  }

  public int altered() {
    return altered;
  }

  private static @Nullable String optional(BytesReader in) {
    String text = in.readText();
    return text.isEmpty() ? null : text;
  }
}
