package io.trailbridge.change;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Where an output row comes from. Positions are unique within a table, the same on every replay,
 * and their text sorts as they do.
 *
 * @param epoch the operator's {@code trailEpoch}, or {@link #LOAD_EPOCH}
 * @param sub orders the rows that one trail record gives
 */
public record Position(int epoch, long seqno, long rba, int sub) implements Comparable<Position> {
  /** Rows of an initial load come before all changes. */
  public static final int LOAD_EPOCH = -1;

  public static final int MAX_SUB = 9999;
  public static final long MAX_NUMBER = 9_999_999_999L;
  public static final int TRAIL_DIGITS = 20;
  public static final int TEXT_LENGTH = 30;

  public static final Position START = new Position(LOAD_EPOCH, 0, 0, 0);
  public static final Position END = new Position(Integer.MAX_VALUE, 0, 0, 0);

  @JsonCreator
  public static Position parse(String text) {
    return new Position(
        Integer.parseInt(text, 0, 4, 10),
        Long.parseLong(text, 5, 15, 10),
        Long.parseLong(text, 15, 25, 10),
        Integer.parseInt(text, 26, TEXT_LENGTH, 10));
  }

  public static Position max(Position first, Position second) {
    return first.isAfter(second) ? first : second;
  }

  /** The position of the second row, where one change gives two. */
  public Position next() {
    return new Position(epoch, seqno, rba, sub + 1);
  }

  public boolean isAfter(Position other) {
    return compareTo(other) > 0;
  }

  /** Whether this is a place in a change trail, rather than the start or a row of a load. */
  public boolean inTrail() {
    return epoch != LOAD_EPOCH;
  }

  @Override
  public int compareTo(Position other) {
    if (epoch != other.epoch) {
      return Integer.compare(epoch, other.epoch);
    }
    if (seqno != other.seqno) {
      return Long.compare(seqno, other.seqno);
    }
    return rba != other.rba ? Long.compare(rba, other.rba) : Integer.compare(sub, other.sub);
  }

  /** Appends the form that {@code _sequence} and the state table hold. */
  public void writeText(Bytes out) {
    if (inTrail()) {
      out.writeFourDigits(epoch);
    } else {
      out.write("-001".getBytes(US_ASCII));
    }
    out.writeByte('-');
    out.writeTenDigits(seqno);
    out.writeTenDigits(rba);
    out.writeByte('-');
    out.writeFourDigits(sub);
  }

  @JsonValue
  public String text() {
    Bytes text = new Bytes();
    writeText(text);
    return new String(text.array(), 0, text.size(), US_ASCII);
  }

  /** GoldenGate's 20 digits. */
  public String trailText() {
    return text().substring(5, 5 + TRAIL_DIGITS);
  }

  /** The place in words, for messages. */
  @Override
  public String toString() {
    return inTrail() ? "position " + trailText() : "row " + seqno + " of the load";
  }
}
