package io.trailbridge.localbq.translate;

import static io.trailbridge.localbq.translate.Overload.inJava;
import static io.trailbridge.localbq.translate.Overload.inSql;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Spelling;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.syntax.Expr;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Functions of dates and times. A date part, such as {@code DAY}, reaches a body as a STRING. */
final class TimeFunctions {
  private static final Pattern FAMILY =
      Pattern.compile("(DATE|DATETIME|TIMESTAMP|TIME)_(ADD|SUB|DIFF|TRUNC)");
  private static final List<Kind> DATED = List.of(Kind.DATE, Kind.DATETIME, Kind.TIMESTAMP);

  private TimeFunctions() {}

  /** The arguments of any scalar call, with date parts and intervals spelt out as values. */
  static List<Typed> arguments(Expr.Call call, Expressions expressions) {
    String name = call.name().replace("SAFE.", "");
    boolean family = FAMILY.matcher(name).matches();
    int partIndex =
        name.equals("EXTRACT") || (family && name.endsWith("TRUNC"))
            ? 1
            : family && name.endsWith("DIFF") ? 2 : -1;
    List<Typed> arguments = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      if (arguments.size() == partIndex) {
        arguments.add(part(argument instanceof Expr.Name(String part) ? part : ""));
      } else if (family && argument instanceof Expr.Interval(Expr amount, String part)) {
        arguments.addAll(List.of(expressions.translate(amount), part(part)));
      } else {
        arguments.add(expressions.translate(argument));
      }
    }
    return arguments;
  }

  static Typed current(String name, Instant now, List<Typed> zone) {
    Typed instant = Typed.literal(Kind.TIMESTAMP, now).as(new Typed.Constant());
    return Functions.apply(
        name.substring("CURRENT_".length()),
        Stream.concat(Stream.of(instant), zone.stream()).toList());
  }

  static List<Overload> named(String name) {
    Matcher family = FAMILY.matcher(name);
    if (family.matches()) {
      Kind own = Kind.valueOf(family.group(1));
      Stream<Kind> kinds =
          own == Kind.TIME ? Stream.of(own) : Stream.concat(Stream.of(own), DATED.stream());
      return kinds.map(kind -> ofFamily(family.group(2), kind)).toList();
    }
    return switch (name) {
      case "+" ->
          List.of(inJava("DATE INT64 > DATE", a -> Calendar.add(a.get(0), a.integer(1), "DAY")));
      case "-" ->
          List.of(inJava("DATE INT64 > DATE", a -> Calendar.add(a.get(0), -a.integer(1), "DAY")));
      case "DATE" ->
          List.of(
              inSql("DATE > DATE", "$1"),
              inSql("DATETIME > DATE", "CAST($1 AS DATE)"),
              inSql("TIMESTAMP > DATE", "CAST($1 AS DATE)"),
              inJava("TIMESTAMP STRING > DATE", a -> Temporals.checked(civil(a, 1).toLocalDate())),
              inJava("INT64 INT64 INT64 > DATE", TimeFunctions::date));
      case "DATETIME" ->
          List.of(
              inSql("DATETIME > DATETIME", "$1"),
              inJava("TIMESTAMP STRING? > DATETIME", a -> Temporals.checked(civil(a, 1))),
              inSql("DATE TIME > DATETIME", "$1 + $2"),
              inJava(
                  "INT64 INT64 INT64 INT64 INT64 INT64 > DATETIME",
                  a -> date(a).atTime(time(a, 3))));
      case "TIME" ->
          List.of(
              inSql("DATETIME > TIME", "CAST($1 AS TIME)"),
              inJava("TIMESTAMP STRING? > TIME", a -> civil(a, 1).toLocalTime()),
              inJava("INT64 INT64 INT64 > TIME", a -> time(a, 0)));
      case "TIMESTAMP" ->
          List.of(
              inJava("STRING > TIMESTAMP", a -> Casts.parse(Kind.TIMESTAMP, a.text(0))),
              inSql("TIMESTAMP > TIMESTAMP", "$1"),
              inJava(
                  "DATETIME STRING? > TIMESTAMP",
                  a -> Temporals.checked(civil(a, 1).atZone(a.zone(1)).toInstant())));
      case "STRING" -> List.of(inJava("TIMESTAMP > STRING", a -> Spelling.asCast(a.get(0))));
      case "EXTRACT" ->
          Stream.of("DATE STRING", "DATETIME STRING", "TIME STRING", "TIMESTAMP STRING STRING?")
              .map(parameters ->
                  inJava(
                      parameters + " > INT64",
                      a -> Calendar.extract(a.get(0), a.text(1), a.zone(2))))
              .toList();
      case "LAST_DAY" ->
          List.of(
              inJava(
                  "DATETIME > DATE",
                  a -> civil(a, 1).toLocalDate().with(TemporalAdjusters.lastDayOfMonth())));
      case "UNIX_DATE" -> List.of(inSql("DATE > INT64", "$1 - DATE '1970-01-01'"));
      case "DATE_FROM_UNIX_DATE" ->
          List.of(
              inJava("INT64 > DATE", a -> Temporals.checked(LocalDate.ofEpochDay(a.integer(0)))));
      case "UNIX_SECONDS", "UNIX_MILLIS", "UNIX_MICROS" ->
          List.of(
              inJava(
                  "TIMESTAMP > INT64",
                  a -> Math.floorDiv(Temporals.micros((Instant) a.get(0)), microsIn(name))));
      case "TIMESTAMP_SECONDS", "TIMESTAMP_MILLIS", "TIMESTAMP_MICROS" ->
          List.of(
              inJava(
                  "INT64 > TIMESTAMP",
                  a -> Temporals.instant(Math.multiplyExact(a.integer(0), microsIn(name)))));
      case "FORMAT_DATE", "FORMAT_DATETIME", "FORMAT_TIME", "FORMAT_TIMESTAMP" ->
          Stream.of("DATETIME", "TIME", "TIMESTAMP STRING?")
              .map(value ->
                  inJava(
                      "STRING " + value + " > STRING",
                      a ->
                          TimeFormat.format(
                              a.text(0), Calendar.civil(a.get(1), a.zone(2)).atZone(a.zone(2)))))
              .toList();
      case "PARSE_DATE", "PARSE_DATETIME", "PARSE_TIME", "PARSE_TIMESTAMP" -> {
        Kind kind = Kind.valueOf(name.substring("PARSE_".length()));
        yield List.of(
            inJava(
                "STRING STRING > " + kind,
                a -> Casts.cast(TimeFormat.parse(a.text(0), a.text(1)), kind)));
      }
      default -> List.of();
    };
  }

  private static Overload ofFamily(String operation, Kind kind) {
    return switch (operation) {
      case "ADD" ->
          inJava(
              kind + " INT64 STRING > " + kind,
              a -> Calendar.add(a.get(0), a.integer(1), a.text(2)));
      case "SUB" ->
          inJava(
              kind + " INT64 STRING > " + kind,
              a -> Calendar.add(a.get(0), Math.negateExact(a.integer(1)), a.text(2)));
      case "DIFF" ->
          inJava(
              kind + " " + kind + " STRING > INT64",
              a -> Calendar.difference(a.get(0), a.get(1), a.text(2)));
      default ->
          inJava(
              kind + (kind == Kind.TIMESTAMP ? " STRING STRING? > " : " STRING > ") + kind,
              a -> Calendar.truncate(a.get(0), a.text(1), a.zone(2)));
    };
  }

  private static Typed part(String name) {
    String part = name.toUpperCase(Locale.ROOT);
    if (!part.matches(
        "((MICRO|MILLI)?SECOND|MINUTE|HOUR|DAY(OFWEEK|OFYEAR)?|(ISO)?(WEEK|YEAR)|MONTH|QUARTER)")) {
      throw ServiceException.invalidQuery("A valid date part name is required but found " + name);
    }
    return Typed.literal(Kind.STRING, part);
  }

  private static LocalDateTime civil(Arguments a, int zone) {
    return Calendar.civil(a.get(0), a.zone(zone));
  }

  private static LocalDate date(Arguments a) {
    return Temporals.checked(LocalDate.of(small(a, 0), small(a, 1), small(a, 2)));
  }

  private static LocalTime time(Arguments a, int first) {
    return LocalTime.of(small(a, first), small(a, first + 1), small(a, first + 2));
  }

  private static int small(Arguments a, int index) {
    return Math.toIntExact(a.integer(index));
  }

  private static long microsIn(String function) {
    return function.endsWith("SECONDS") ? 1_000_000 : function.endsWith("MILLIS") ? 1_000 : 1;
  }
}
