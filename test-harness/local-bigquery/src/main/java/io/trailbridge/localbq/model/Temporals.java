package io.trailbridge.localbq.model;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates and times as GoogleSQL does, and keeps them within years 1 to 9999. */
public final class Temporals {
  private static final String DATE = "(\\d{4})-(\\d{1,2})-(\\d{1,2})";
  private static final String TIME = "(\\d{1,2}):(\\d{1,2}):(\\d{1,2})(?:\\.(\\d{1,6}))?";
  private static final Pattern TIME_ONLY = Pattern.compile(TIME);
  private static final Pattern DATE_TIME =
      Pattern.compile(DATE + "(?:[ Tt]" + TIME + ")?( ?[Zz]| ?[+-][\\d:]+| [A-Za-z][\\w/+-]*)?");
  private static final Pattern OFFSET = Pattern.compile("(?:UTC)?([+-])(\\d{1,2})(?::?(\\d\\d))?");
  private static final long FIRST_MICRO = -62_135_596_800_000_000L;
  private static final long LAST_MICRO = 253_402_300_799_999_999L;
  private static final long MICROS_PER_SECOND = 1_000_000;

  private Temporals() {}

  static Object parse(Kind kind, String text) {
    Matcher parts = (kind == Kind.TIME ? TIME_ONLY : DATE_TIME).matcher(text.strip());
    if (!parts.matches()) {
      throw new DateTimeException(text);
    }
    if (kind == Kind.TIME) {
      return time(parts, 1);
    }
    LocalDate date = checked(LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3)));
    boolean timed = parts.group(4) != null;
    String zone = parts.group(8);
    if ((zone != null && kind != Kind.TIMESTAMP) || (timed && kind == Kind.DATE)) {
      throw new DateTimeException(text);
    }
    LocalDateTime civil = date.atTime(timed ? time(parts, 4) : LocalTime.MIDNIGHT);
    return switch (kind) {
      case DATE -> date;
      case DATETIME -> civil;
      default -> checked(civil.atZone(zone == null ? ZoneOffset.UTC : zone(zone)).toInstant());
    };
  }

  public static ZoneId zone(String name) {
    Matcher offset = OFFSET.matcher(name.strip());
    if (!offset.matches()) {
      return name.strip().equalsIgnoreCase("z") ? ZoneOffset.UTC : ZoneId.of(name.strip());
    }
    int minutes = number(offset, 2) * 60 + (offset.group(3) == null ? 0 : number(offset, 3));
    return ZoneOffset.ofTotalSeconds(minutes * (offset.group(1).equals("-") ? -60 : 60));
  }

  public static LocalDate checked(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw new DateTimeException("Date is out of range");
    }
    return date;
  }

  public static LocalDateTime checked(LocalDateTime civil) {
    checked(civil.toLocalDate());
    return civil;
  }

  public static Instant checked(Instant instant) {
    return instant(micros(instant));
  }

  public static Instant instant(long micros) {
    if (micros < FIRST_MICRO || micros > LAST_MICRO) {
      throw new DateTimeException("Timestamp is out of range");
    }
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano")
  public static long micros(Instant instant) {
    return Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND)
        + instant.getNano() / 1000;
  }

  public static LocalDateTime inUtc(Instant instant) {
    return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static LocalTime time(Matcher parts, int first) {
    String fraction = requireNonNullElse(parts.group(first + 3), "");
    return LocalTime.of(
        number(parts, first),
        number(parts, first + 1),
        number(parts, first + 2),
        Integer.parseInt((fraction + "000000000").substring(0, 9)));
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }
}
