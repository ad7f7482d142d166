package io.trailbridge.localbq.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.ServiceException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * GoogleSQL's CAST on Java values. INT64 is a Long, FLOAT64 a Double, the decimals BigDecimal,
 * BYTES a byte array, the civil times their {@code Local} classes, TIMESTAMP an Instant, STRUCT and
 * ARRAY a List, and the rest Boolean or String.
 */
public final class Casts {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,9})?");
  private static final Pattern INTEGER = Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}+)|\\d+)");

  private Casts() {}

  public static boolean exists(Kind from, Kind to) {
    return from == to
        || (from.isNumber() && to.isNumber())
        || (from == Kind.STRING && to.isOrdered())
        || (to == Kind.STRING && (from.isOrdered() || from == Kind.INTERVAL))
        || (from == Kind.BOOL && to == Kind.INT64)
        || (from == Kind.INT64 && to == Kind.BOOL)
        || (from.isTemporal()
            && to.isTemporal()
            && from != Kind.TIME
            && !(from == Kind.DATE && to == Kind.TIME));
  }

  public static Object cast(Object value, Kind to) {
    if (to == Kind.STRING) {
      return Spelling.asCast(value);
    }
    return switch (value) {
      case String text -> parse(to, text);
      case Boolean flag -> to == Kind.BOOL ? flag : (Object) (flag ? 1L : 0L);
      case Long number when to == Kind.BOOL -> number != 0;
      case Long number -> number(BigDecimal.valueOf(number), to);
      case Double number when to == Kind.FLOAT64 -> number;
      case Double number when !Double.isFinite(number) ->
          throw ServiceException.invalidQuery("Illegal conversion of non-finite number to " + to);
      case Double number -> number(new BigDecimal(number), to);
      case BigDecimal number -> number(number, to);
      case LocalDate date -> civil(date.atStartOfDay(), to);
      case LocalDateTime civil -> civil(civil, to);
      case Instant instant -> civil(Temporals.inUtc(instant), to);
      default -> value;
    };
  }

  /** Reads a value from the text of a literal. */
  public static Object parse(Kind kind, String text) {
    try {
      return switch (kind) {
        case INT64 -> parseInteger(text.strip());
        case NUMERIC, BIGNUMERIC -> Decimals.fit(new BigDecimal(decimal(text.strip())), kind);
        case FLOAT64 -> parseDouble(text.strip());
        case BOOL -> parseBoolean(text);
        case DATE, DATETIME, TIME, TIMESTAMP -> Temporals.parse(kind, text);
        case BYTES -> text.getBytes(UTF_8);
        case JSON -> Json.normalize(text);
        case STRING, GEOGRAPHY, INTERVAL -> text;
        case STRUCT, ARRAY -> throw new IllegalArgumentException();
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw ServiceException.invalidQuery("Invalid " + kind + " value: '" + text + "'");
    }
  }

  /** Decodes UTF-8, refusing what is malformed. */
  public static String text(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw ServiceException.invalidQuery("Invalid cast of bytes to UTF8 string");
    }
  }

  private static Object number(BigDecimal value, Kind to) {
    if (to == Kind.FLOAT64) {
      return value.doubleValue();
    }
    if (to.isDecimal()) {
      return Decimals.fit(value, to);
    }
    BigInteger whole = value.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw ServiceException.invalidQuery("int64 out of range: " + whole);
    }
    return whole.longValue();
  }

  private static Object civil(LocalDateTime civil, Kind to) {
    return switch (to) {
      case DATE -> civil.toLocalDate();
      case TIME -> civil.toLocalTime();
      case TIMESTAMP -> civil.toInstant(ZoneOffset.UTC);
      default -> civil;
    };
  }

  private static long parseInteger(String text) {
    Matcher parts = INTEGER.matcher(text);
    if (!parts.matches()) {
      throw new NumberFormatException();
    }
    return parts.group(2) == null
        ? Long.parseLong(text)
        : Long.parseLong(parts.group(1) + parts.group(2), 16);
  }

  private static double parseDouble(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "-nan", "+nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> Double.parseDouble(decimal(text));
    };
  }

  private static boolean parseBoolean(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException();
    }
    return Boolean.parseBoolean(text);
  }

  private static String decimal(String text) {
    if (!DECIMAL.matcher(text).matches()) {
      throw new NumberFormatException();
    }
    return text;
  }
}
