package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Temporals;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The common elements of the format strings of FORMAT_DATE, PARSE_DATE and their kin. */
final class TimeFormat {
  private static final Pattern ELEMENT = Pattern.compile("%(E[\\d*]?)?.|[^%]+");

  private TimeFormat() {}

  static String format(String format, ZonedDateTime time) {
    return builder(format).toFormatter(Locale.US).format(time);
  }

  /** The time in UTC. What the format leaves out is that of 1970-01-01 00:00:00. */
  static LocalDateTime parse(String format, String text) {
    TemporalAccessor parsed =
        builder(format)
            .parseDefaulting(ChronoField.YEAR, 1970)
            .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT)
            .parse(text.strip());
    return Temporals.checked(Temporals.inUtc(OffsetDateTime.from(parsed).toInstant()));
  }

  private static DateTimeFormatterBuilder builder(String format) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (Matcher elements = ELEMENT.matcher(format); elements.find(); ) {
      String element = elements.group();
      if (element.equals("%E*S")) {
        builder.appendPattern("ss").appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true);
      } else if (element.startsWith("%")) {
        builder.appendPattern(pattern(element.substring(1)));
      } else {
        builder.appendLiteral(element);
      }
    }
    return builder;
  }

  private static String pattern(String element) {
    return switch (element) {
      case "Y", "E4Y" -> "uuuu";
      case "y" -> "uu";
      case "m" -> "MM";
      case "d" -> "dd";
      case "e" -> "ppd";
      case "j" -> "DDD";
      case "Q" -> "Q";
      case "F" -> "uuuu-MM-dd";
      case "D", "x" -> "MM/dd/uu";
      case "b", "h" -> "MMM";
      case "B" -> "MMMM";
      case "a" -> "EEE";
      case "A" -> "EEEE";
      case "H" -> "HH";
      case "I" -> "hh";
      case "p" -> "a";
      case "M" -> "mm";
      case "S" -> "ss";
      case "E3S" -> "ss.SSS";
      case "E6S" -> "ss.SSSSSS";
      case "R" -> "HH:mm";
      case "T", "X" -> "HH:mm:ss";
      case "z" -> "xx";
      case "Ez" -> "xxx";
      case "%" -> "'%'";
      default -> throw ServiceException.unsupported("the format element %" + element);
    };
  }
}
