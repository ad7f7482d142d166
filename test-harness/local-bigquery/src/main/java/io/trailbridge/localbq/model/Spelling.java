package io.trailbridge.localbq.model;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The ways in which a value is written as text. */
public final class Spelling {
  private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("HH:mm:ss");
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

  private Spelling() {}

  /** As {@link QueryResult} promises. A STRUCT or ARRAY is JSON. */
  public static String plain(Type type, Object value) {
    return switch (value) {
      case Double number when Double.isFinite(number) -> decimal(BigDecimal.valueOf(number));
      case BigDecimal number -> decimal(number);
      case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
      case LocalTime time -> time(time, 6);
      case LocalDateTime civil -> civil.toLocalDate() + "T" + time(civil.toLocalTime(), 6);
      case Instant instant -> plain(type, Temporals.inUtc(instant)) + "Z";
      case List<?> _ -> asJson(type, value);
      default -> value.toString();
    };
  }

  /** As {@code CAST(value AS STRING)} gives it. */
  public static String asCast(Object value) {
    return switch (value) {
      case Double number -> ofDouble(number);
      case BigDecimal number -> decimal(number);
      case byte[] bytes -> Casts.text(bytes);
      case LocalTime time -> time(time, 3);
      case LocalDateTime civil -> civil.toLocalDate() + " " + time(civil.toLocalTime(), 3);
      case Instant instant -> asCast(Temporals.inUtc(instant)) + "+00";
      default -> value.toString();
    };
  }

  /** As {@code TO_JSON_STRING(value)} gives it. */
  public static String asJson(Type type, @Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case String text when type.is(Kind.JSON) -> text;
      case Boolean flag -> flag.toString();
      case Long number -> asJson(type, BigDecimal.valueOf(number));
      case BigDecimal number when isExactInJson(number) -> decimal(number);
      case Double number when Double.isFinite(number) -> ofDouble(number);
      case LocalDateTime _ -> Json.quote(asCast(value).replace(' ', 'T'));
      case Instant _ -> Json.quote(asCast(value).replace(' ', 'T').replace("+00", "Z"));
      case List<?> elements when type.is(Kind.ARRAY) ->
          elements.stream().map(e -> asJson(type.element(), e)).collect(joining(",", "[", "]"));
      case List<?> fields -> {
        StringJoiner object = new StringJoiner(",", "{", "}");
        for (int i = 0; i < fields.size(); i++) {
          Type.Member member = type.members().get(i);
          object.add(Json.quote(member.name()) + ":" + asJson(member.type(), fields.get(i)));
        }
        yield object.toString();
      }
      default -> Json.quote(plain(type, value));
    };
  }

  static String ofDouble(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    BigDecimal shortest = BigDecimal.valueOf(value).stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= -4 && exponent < (shortest.precision() > 15 ? 17 : 15)) {
      return shortest.toPlainString();
    }
    return decimal(shortest.movePointLeft(exponent))
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static boolean isExactInJson(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0
        && number.abs().compareTo(BigDecimal.valueOf(LARGEST_EXACT_DOUBLE)) <= 0;
  }

  private static String decimal(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  /** The fraction has as few groups of this many digits as hold it. */
  private static String time(LocalTime time, int group) {
    int micros = time.get(ChronoField.MICRO_OF_SECOND);
    String fraction = Integer.toString(1_000_000 + micros).substring(1);
    int digits = micros % 1000 == 0 ? group : 6;
    return SECONDS.format(time) + (micros == 0 ? "" : "." + fraction.substring(0, digits));
  }
}
