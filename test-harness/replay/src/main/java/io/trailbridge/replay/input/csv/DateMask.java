package io.trailbridge.replay.input.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An Oracle datetime mask. As in TO_DATE, any punctuation matches any other and the time may be
 * left out. A fraction, AM or PM and a time zone may follow the time even if the mask has none.
 */
final class DateMask {
  private static final String PUNCTUATION = "[^\\p{Alnum}]";
  private static final String TIME =
      "(?:(?:T|"
          + PUNCTUATION
          + "++)?(?<hour>\\d\\d?)[:.]?(?<minute>\\d\\d)(?:[:.]?(?<second>\\d\\d)(?:[.,](?<fraction>\\d{0,9}))?)?"
          + "\\h*+(?<half>[AP](?=\\.?M\\b))?(?:\\.?M\\b\\.?)?\\h*+(?<zone>[+-]\\d\\d?(?::?\\d\\d)?|[A-Z][\\w/+-]*+)?(?:\\h++(?<daylight>[A-Z]{3,5}))?)?";
  private static final Pattern ELEMENT =
      Pattern.compile(
          "YYYY|RRRR|YY|RR|MONTH|MON|MM|DD|DAY|DY|FM|FX|\"[^\"]*\"|[^\\p{Alnum}\"]+|\\p{Alnum}+|\"");
  private static final Pattern TIME_MASK =
      Pattern.compile(
          "(?:\"T\"|\\W*)HH(?:24|12)?\\W?MI(?:\\W?SS(?:[X.,]FF\\d?)?)?(?:\\W*[AP]\\.?M\\.?)?(?:\\W*(?:TZH(?::?TZM)?|TZR|\"Z\"))?(?:"
              + " TZD)?$");
  private static final int RR_PIVOT = 50;

  /** The spellings that cannot be misread, and so need no mask. */
  static final List<DateMask> UNAMBIGUOUS =
      Stream.of("YYYY-MM-DD", "DD-MON-YYYY", "MON-DD-YYYY", "YYYYMMDD").map(DateMask::of).toList();

  /** A date and time as written, with the name or offset of its zone, which may be empty. */
  record Fields(LocalDateTime time, String zone) {}

  private final String mask;
  private final Pattern pattern;
  private final Map<String, Integer> groups;
  private final boolean roundsCentury;

  private DateMask(String mask, Pattern pattern) {
    this.mask = mask;
    this.pattern = pattern;
    this.groups = new HashMap<>(pattern.namedGroups());
    this.roundsCentury = mask.toUpperCase(Locale.ROOT).contains("RR");
  }

  static DateMask of(String mask) {
    String date = TIME_MASK.matcher(mask.toUpperCase(Locale.ROOT)).replaceFirst("");
    // Without punctuation, only fixed widths keep the fields apart.
    String number = date.matches("\\p{Alpha}+") ? "\\d\\d" : "\\d\\d?";
    String regex =
        ELEMENT
            .matcher(date)
            .results()
            .map(element -> regexOf(element.group(), number))
            .collect(joining());
    if (Stream.of("<year>", "<month>", "<day>")
        .anyMatch(group -> regex.split(group, -1).length != 2)) {
      throw new BadValue("the mask needs one year, one month and one day");
    }
    return new DateMask(
        mask, Pattern.compile(regex + "(?![0-9]{1,3}+(?![0-9]))" + TIME, Pattern.CASE_INSENSITIVE));
  }

  private static String regexOf(String element, String number) {
    return switch (element) {
      case "YYYY" -> "(?<year>\\d{4})";
      case "RRRR", "RR", "YY" -> "(?<year>\\d{4}|\\d\\d)";
      case "MM" -> "(?<month>" + number + ")";
      case "MON", "MONTH" -> "(?<month>\\p{Alpha}{3,9})";
      case "DD" -> "(?<day>" + number + ")";
      case "DAY", "DY" -> "\\p{Alpha}++";
      case "FM", "FX" -> "";
      case String quoted when quoted.matches("\".*\"") -> Pattern.quote(quoted.replace("\"", ""));
      case String marks when marks.matches(PUNCTUATION + "+") -> PUNCTUATION + "++";
      default ->
          throw new BadValue(
              "the mask's element "
                  + element
                  + " is not supported; the date must come before the time");
    };
  }

  /** The fields of a value, or null if it is not spelt in this way. */
  @Nullable Fields parse(String text) {
    Matcher value = pattern.matcher(text);
    if (!value.matches()) {
      return null;
    }
    String fraction = field(value, "fraction");
    try {
      return new Fields(
          LocalDateTime.of(
              year(field(value, "year")),
              month(field(value, "month")),
              number(field(value, "day")),
              hour(number(field(value, "hour")), field(value, "half")),
              number(field(value, "minute")),
              number(field(value, "second")),
              fraction.isEmpty() ? 0 : number(fraction) * Math.powExact(10, 9 - fraction.length())),
          field(value, "zone"));
    } catch (DateTimeException _) {
      return null;
    }
  }

  /** Asking a matcher for a group by name would copy the pattern's names for every value. */
  private String field(Matcher value, String name) {
    return requireNonNullElse(value.group(requireNonNull(groups.get(name))), "");
  }

  private int year(String digits) {
    int year = number(digits);
    if (digits.length() > 2) {
      return year;
    }
    return year + (roundsCentury && year >= RR_PIVOT ? 1900 : 2000);
  }

  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return number(text);
    }
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, text, 0, text.length())) {
        return month.getValue();
      }
    }
    throw new DateTimeException("no such month");
  }

  private static int hour(int hour, String half) {
    if (half.isEmpty()) {
      return hour;
    } else if (hour < 1 || hour > 12) {
      throw new DateTimeException("no such hour");
    }
    return hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
  }

  private static int number(String digits) {
    return digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }

  @Override
  public String toString() {
    return mask;
  }
}
