package io.trailbridge.replay.input;

import java.util.Locale;

/** A trail file's sequence number and a byte offset in it. */
public record TrailPosition(long seqno, long rba) implements Comparable<TrailPosition> {
  /** The position that rows of an initial load may have. */
  public static final TrailPosition UNSET = new TrailPosition(-1, -1);

  @Override
  public int compareTo(TrailPosition other) {
    return seqno != other.seqno ? Long.compare(seqno, other.seqno) : Long.compare(rba, other.rba);
  }

  /** GoldenGate's 20-digit form. */
  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%010d%010d", seqno, rba);
  }
}
