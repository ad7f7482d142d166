package io.trailbridge.change;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a trail has been read, with what is needed to tell a replay from another trail.
 *
 * @param time the latest commit time so far
 * @param finished the ids of the source transactions that ended with this commit number
 */
public record Mark(Position position, Instant time, @Nullable String csn, List<String> finished) {
  public static final Mark START = new Mark(Position.START, Instant.EPOCH, null, List.of());

  /** The later mark; at one position, the first. */
  public static Mark max(Mark first, Mark second) {
    return second.position.isAfter(first.position) ? second : first;
  }

  /** Orders commit numbers, which are decimal for Oracle and of fixed width for other sources. */
  public static int compareCsn(String first, String second) {
    return first.length() != second.length()
        ? Integer.compare(first.length(), second.length())
        : first.compareTo(second);
  }
}
