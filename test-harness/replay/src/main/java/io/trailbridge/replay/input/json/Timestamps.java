package io.trailbridge.replay.input.json;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** GoldenGate's spellings of a point in time. */
final class Timestamps {
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)[: T](\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,9}))?"
              + " ?(Z|[+-]\\d\\d:?\\d\\d)?");
  private static final int FRACTION = 7;
  private static final int OFFSET = 8;

  private Timestamps() {}

  /** The instant, taking a time without an offset as UTC. */
  static Optional<Instant> instant(String text) {
    Matcher time = TIMESTAMP.matcher(text);
    return time.matches() ? instant(time) : Optional.empty();
  }

  /** Whether a DATETIME holds all that the text says: it has no offset and no nanoseconds. */
  static boolean fitsDateTime(String text) {
    Matcher time = TIMESTAMP.matcher(text);
    return time.matches()
        && time.group(OFFSET) == null
        && !text.startsWith("0000")
        && instant(time)
            .filter(instant -> instant.truncatedTo(ChronoUnit.MICROS).equals(instant))
            .isPresent();
  }

  private static Optional<Instant> instant(Matcher time) {
    int[] part = new int[FRACTION];
    Arrays.setAll(part, group -> group == 0 ? 0 : Integer.parseInt(time.group(group)));
    int nanos =
        Integer.parseInt(
            (requireNonNullElse(time.group(FRACTION), "") + "000000000").substring(0, 9));
    try {
      return Optional.of(
          LocalDateTime.of(part[1], part[2], part[3], part[4], part[5], part[6], nanos)
              .toInstant(ZoneOffset.of(requireNonNullElse(time.group(OFFSET), "Z"))));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }
}
