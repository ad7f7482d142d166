package io.trailbridge.replay.input;

import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** GoldenGate's text for dates and times. */
public final class DateTexts {
  private static final int MINUTES_LENGTH = "2026-01-31T13:05".length();

  private DateTexts() {}

  /** Such as {@code 2026-01-31 13:05:00.250}. */
  public static String local(LocalDateTime time) {
    String text = time.toString().replace('T', ' ');
    return text.length() == MINUTES_LENGTH ? text + ":00" : text;
  }

  /** What follows the local time of a zoned value, such as {@code " +02:00"}. */
  public static String offset(ZoneOffset offset) {
    return offset.equals(ZoneOffset.UTC) ? " +00:00" : " " + offset;
  }
}
