package io.trailbridge.value;

import static io.trailbridge.value.DigitLayout.pairAt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Dates and times: {@code YYYY-MM-DD}, then optionally a colon, blank or T and {@code HH:MM:SS}, a
 * fraction and a zone. Digits past the microsecond are cut, never rounded into the next second.
 */
final class Times {
  private static final int DATE_LENGTH = 10;
  private static final int TIME_LENGTH = 8;
  private static final DigitLayout YEAR_AND_MONTH = DigitLayout.of("0000-00-");
  private static final DigitLayout CLOCK = DigitLayout.of("00:00:00");
  private static final DigitLayout SIX_DECIMALS = DigitLayout.of("0.000000");
  private static final int[] DAYS_IN_MONTH = {0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  private static final int[] TO_MICROS = {1_000_000, 100_000, 10_000, 1000, 100, 10, 1};
  private static final long MIN_MICROS = CivilTime.micros(Instant.parse("0001-01-01T00:00:00Z"));
  private static final long END_MICROS = CivilTime.micros(Instant.parse("+10000-01-01T00:00:00Z"));
  private static final Pattern PARTS =
      Pattern.compile(
          "(-?\\d{4}-\\d\\d-\\d\\d)[:T"
              + " ](\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d*?)0*+(?!\\d))?(?![.\\d])(.*)");

  private final Zones zones;
  private final Rounding rounding;

  /** Where the last parse stopped, which is where a zone would start. */
  private int end;

  Times(ZoneId sourceZone, Rounding rounding) {
    this.zones = new Zones(sourceZone, rounding);
    this.rounding = rounding;
  }

  /** Packed. A time that names a zone is moved to the source's. */
  long dateTime(String text) {
    long packed = parse(text);
    if (end == text.length()) {
      return packed;
    }
    LocalDateTime local = zones.inSourceZone(inRange(zones.epochMicros(packed, text, end)));
    inRange(CivilTime.micros(local.toInstant(ZoneOffset.UTC)));
    return CivilTime.pack(local);
  }

  long epochMicros(String text) {
    long packed = parse(text);
    return inRange(zones.epochMicros(packed, text, end));
  }

  long epochDay(String text) {
    long packed = dateTime(text);
    if ((packed & CivilTime.TIME_OF_DAY) != 0) {
      rounding.alter("has a time of day, which its DATE column does not keep");
    }
    return CivilTime.epochDay(packed);
  }

  long timeOfDay(String text) {
    long packed = parseTime(text.getBytes(ISO_8859_1), 0);
    if (end != text.length()) {
      throw malformed();
    }
    return packed;
  }

  /**
   * Every digit, in the spelling of BigQuery's cast to STRING, so that old and new rows compare.
   */
  static String asText(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      return text;
    }
    String digits = requireNonNullElse(parts.group(3), "");
    String fraction =
        digits.isEmpty() ? "" : "." + digits + "0".repeat(Math.floorMod(-digits.length(), 3));
    return parts.group(1) + " " + parts.group(2) + fraction + parts.group(4);
  }

  /** Like {@link #asText}, but in UTC, since keys that name one instant are equal. */
  String asKeyText(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches() || text.startsWith("-")) {
      return text;
    }
    long micros = epochMicros(parts.group(1) + " " + parts.group(2) + parts.group(4));
    String seconds = CivilTime.instant(micros).toString().replace("Z", ".");
    return asText(seconds + requireNonNullElse(parts.group(3), "") + "+00");
  }

  private long parse(String text) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    long pairs = bytes.length < DATE_LENGTH ? DigitLayout.MISMATCH : YEAR_AND_MONTH.pairs(bytes, 0);
    if (pairs == DigitLayout.MISMATCH) {
      throw text.startsWith("-") ? outOfRange() : malformed();
    }
    int year = pairAt(pairs, 0) * 100 + pairAt(pairs, 2);
    int month = pairAt(pairs, 5);
    int day = isDigit(bytes[8]) && isDigit(bytes[9]) ? (bytes[8] - '0') * 10 + bytes[9] - '0' : 0;
    if (month < 1 || month > 12 || day < 1 || day > DAYS_IN_MONTH[month]) {
      throw malformed();
    }
    if (year == 0 || (month == 2 && day == 29 && !Year.isLeap(year))) {
      throw outOfRange();
    }
    long date = CivilTime.packDate(year, month, day);
    if (bytes.length == DATE_LENGTH) {
      end = DATE_LENGTH;
      return date;
    }
    byte separator = bytes[DATE_LENGTH];
    if (separator != ':' && separator != ' ' && separator != 'T') {
      throw malformed();
    }
    return date | parseTime(bytes, DATE_LENGTH + 1);
  }

  private long parseTime(byte[] bytes, int start) {
    int at = start + TIME_LENGTH;
    long pairs = CLOCK.pairs(bytes, start);
    int hour = pairAt(pairs, 0);
    int minute = pairAt(pairs, 3);
    int second = pairAt(pairs, 6);
    if (pairs == DigitLayout.MISMATCH || hour > 23 || minute > 59 || second > 59) {
      throw malformed();
    }
    end = at;
    int micros = at < bytes.length && bytes[at] == '.' ? parseFraction(bytes, at + 1) : 0;
    return CivilTime.packTime(hour, minute, second, micros);
  }

  private int parseFraction(byte[] bytes, int start) {
    int at = start;
    int micros = 0;
    long pairs = SIX_DECIMALS.pairs(bytes, start - 2);
    if (pairs != DigitLayout.MISMATCH) {
      micros = pairAt(pairs, 2) * 10_000 + pairAt(pairs, 4) * 100 + pairAt(pairs, 6);
      at += 6;
    }
    for (; at - start < 6 && at < bytes.length && isDigit(bytes[at]); at++) {
      micros = micros * 10 + bytes[at] - '0';
    }
    micros *= TO_MICROS[at - start];
    int excess = 0;
    for (; at < bytes.length && isDigit(bytes[at]); at++) {
      excess |= bytes[at] - '0';
    }
    if (excess != 0) {
      rounding.alter("has digits past the microsecond, which BigQuery does not keep");
    }
    end = at;
    return micros;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  private static long inRange(long micros) {
    if (micros < MIN_MICROS || micros >= END_MICROS) {
      throw outOfRange();
    }
    return micros;
  }

  private static Misfit outOfRange() {
    return new Misfit(
        Misfit.Kind.OUT_OF_RANGE, "is outside BigQuery's calendar, the Gregorian years 1 to 9999");
  }

  private static Misfit malformed() {
    return new Misfit(
        Misfit.Kind.MALFORMED,
        "is not a date or time like 2024-02-29 13:05:00 (is gg.format.timestamp set?)");
  }
}
