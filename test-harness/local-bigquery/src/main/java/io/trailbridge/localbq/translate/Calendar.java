package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.model.Temporals;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;

/** Arithmetic on a DATE, DATETIME, TIME or TIMESTAMP by GoogleSQL's date parts. */
final class Calendar {
  private Calendar() {}

  static LocalDateTime civil(Object value, ZoneId zone) {
    return switch (value) {
      case Instant instant -> LocalDateTime.ofInstant(instant, zone);
      case LocalDate date -> date.atStartOfDay();
      case LocalTime time -> time.atDate(LocalDate.EPOCH);
      default -> (LocalDateTime) value;
    };
  }

  static Object add(Object value, long amount, String part) {
    TemporalUnit unit = unit(value, part);
    checkFixedLength(value, part);
    return like(value, civil(value, ZoneOffset.UTC).plus(amount, unit), ZoneOffset.UTC);
  }

  /** Whole units between instants, and boundaries crossed between civil times. */
  static long difference(Object later, Object earlier, String part) {
    TemporalUnit unit = unit(later, part);
    checkFixedLength(later, part);
    LocalDateTime from = civil(earlier, ZoneOffset.UTC);
    LocalDateTime to = civil(later, ZoneOffset.UTC);
    return later instanceof Instant
        ? unit.between(from, to)
        : unit.between(start(from, part), start(to, part));
  }

  static Object truncate(Object value, String part, ZoneId zone) {
    TemporalUnit _ = unit(value, part);
    return like(value, start(civil(value, zone), part), zone);
  }

  static long extract(Object value, String part, ZoneId zone) {
    TemporalUnit _ = unit(value, part.startsWith("DAYOF") ? "DAY" : part);
    LocalDateTime civil = civil(value, zone);
    int weekday = civil.getDayOfWeek().getValue() % 7;
    return switch (part) {
      case "MICROSECOND" -> civil.get(ChronoField.MICRO_OF_SECOND);
      case "MILLISECOND" -> civil.get(ChronoField.MILLI_OF_SECOND);
      case "SECOND" -> civil.getSecond();
      case "MINUTE" -> civil.getMinute();
      case "HOUR" -> civil.getHour();
      case "DAYOFWEEK" -> weekday + 1;
      case "DAY" -> civil.getDayOfMonth();
      case "DAYOFYEAR" -> civil.getDayOfYear();
      case "WEEK" -> (civil.getDayOfYear() + 6 - weekday) / 7;
      case "ISOWEEK" -> civil.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case "MONTH" -> civil.getMonthValue();
      case "QUARTER" -> civil.get(IsoFields.QUARTER_OF_YEAR);
      case "ISOYEAR" -> civil.get(IsoFields.WEEK_BASED_YEAR);
      default -> civil.getYear();
    };
  }

  private static LocalDateTime start(LocalDateTime civil, String part) {
    LocalDateTime day = civil.truncatedTo(ChronoUnit.DAYS);
    return switch (part) {
      case "WEEK" -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY));
      case "ISOWEEK" -> day.with(DayOfWeek.MONDAY);
      case "MONTH" -> day.withDayOfMonth(1);
      case "QUARTER" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case "YEAR" -> day.withDayOfYear(1);
      case "ISOYEAR" -> day.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1).with(DayOfWeek.MONDAY);
      default -> civil.truncatedTo(unit(civil, part));
    };
  }

  private static TemporalUnit unit(Object value, String part) {
    TemporalUnit unit =
        switch (part) {
          case "MICROSECOND" -> ChronoUnit.MICROS;
          case "MILLISECOND" -> ChronoUnit.MILLIS;
          case "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "YEAR" ->
              ChronoUnit.valueOf(part + "S");
          case "ISOWEEK" -> ChronoUnit.WEEKS;
          case "QUARTER" -> IsoFields.QUARTER_YEARS;
          case "ISOYEAR" -> IsoFields.WEEK_BASED_YEARS;
          default -> throw unsupported(part);
        };
    if (unit.isDateBased() ? value instanceof LocalTime : value instanceof LocalDate) {
      throw unsupported(part);
    }
    return unit;
  }

  private static void checkFixedLength(Object value, String part) {
    if (value instanceof Instant && unit(value, part).isDateBased() && !part.equals("DAY")) {
      throw unsupported(part);
    }
  }

  private static DateTimeException unsupported(String part) {
    return new DateTimeException("The " + part + " date part is not supported for this type");
  }

  private static Object like(Object model, LocalDateTime civil, ZoneId zone) {
    return switch (model) {
      case Instant _ -> Temporals.checked(civil.atZone(zone).toInstant());
      case LocalDate _ -> Temporals.checked(civil.toLocalDate());
      case LocalTime _ -> civil.toLocalTime();
      default -> Temporals.checked(civil);
    };
  }
}
