package io.trailbridge.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.config.ColumnType;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Parses one column's values and appends them as {@link Fields}. Not safe for threads. */
public final class ValueWriter {
  /** The ways from a source type to a target type. A switch keeps the hot path free of calls. */
  private enum Route {
    TEXT,
    INTEGER,
    DECIMAL,
    DATETIME,
    TIMESTAMP,
    DATE,
    TIME,
    BOOLEAN,
    FLOAT,
    EXACT_FLOAT,
    BOOLEAN_AS_TEXT,
    NUMBER_AS_TEXT,
    TIME_AS_TEXT,
    INSTANT_KEY_AS_TEXT
  }

  private final ColumnType type;
  private final Route route;
  private final int tag;
  private final long maxLength;
  private final Rounding rounding;
  private final Numbers numbers;
  private final Times times;

  public ValueWriter(
      int column,
      SourceColumn source,
      ColumnType type,
      Limits limits,
      Rounding rounding,
      ZoneId sourceZone) {
    this.type = type;
    this.route = route(source, type);
    this.tag = Fields.tag(column, wireType(type));
    this.maxLength = limits.length();
    this.rounding = rounding;
    this.numbers = new Numbers(type, limits, rounding);
    this.times = new Times(sourceZone, rounding);
  }

  public static int wireType(ColumnType type) {
    return switch (type) {
      case INT64, BOOL, DATE, TIME, DATETIME, TIMESTAMP -> Fields.VARINT;
      case FLOAT64 -> Fields.FIXED64;
      case NUMERIC, BIGNUMERIC, STRING, BYTES, JSON -> Fields.DELIMITED;
    };
  }

  /**
   * Appends one field.
   *
   * @throws Misfit with the field half written
   */
  public void write(String text, Bytes out) {
    out.writeSmallVarint(tag);
    switch (route) {
      case TEXT -> writeText(text, out);
      case INTEGER -> out.writeVarint(numbers.integer(text));
      case DECIMAL -> numbers.writeDecimal(text, out);
      case DATETIME -> out.writeVarint(times.dateTime(text));
      case TIMESTAMP -> out.writeVarint(times.epochMicros(text));
      case DATE -> out.writeVarint(times.epochDay(text));
      case TIME -> out.writeVarint(times.timeOfDay(text));
      case BOOLEAN -> out.writeVarint(truth(text));
      case FLOAT -> out.writeFixed64(Double.doubleToLongBits(Floats.parse(text)));
      case EXACT_FLOAT ->
          out.writeFixed64(Double.doubleToLongBits(Floats.parseExact(text, rounding)));
      case NUMBER_AS_TEXT ->
          writeText(tidied(text, number -> Numbers.parse(number).toPlainString()), out);
      case BOOLEAN_AS_TEXT ->
          writeText(tidied(text, flag -> Boolean.toString(truth(flag) == 1)), out);
      case TIME_AS_TEXT -> writeText(Times.asText(text), out);
      case INSTANT_KEY_AS_TEXT -> writeText(tidied(text, times::asKeyText), out);
    }
  }

  /** Appends one field; into a STRING column, as Base64. */
  public void write(byte[] bytes, Bytes out) {
    if (type == ColumnType.STRING) {
      write(Base64.getEncoder().encodeToString(bytes), out);
    } else if (type == ColumnType.BYTES) {
      checkLength(bytes.length);
      out.writeSmallVarint(tag);
      out.writeDelimited(bytes);
    } else {
      throw new Misfit(Misfit.Kind.MALFORMED, "is binary, but its column is " + type);
    }
  }

  private static Route route(SourceColumn source, ColumnType type) {
    SourceColumn.Type from = source.type();
    return switch (type) {
      case INT64 -> Route.INTEGER;
      case NUMERIC, BIGNUMERIC -> Route.DECIMAL;
      case FLOAT64 -> from.isExactNumber() ? Route.EXACT_FLOAT : Route.FLOAT;
      case BOOL -> Route.BOOLEAN;
      case DATE -> Route.DATE;
      case TIME -> Route.TIME;
      case DATETIME -> Route.DATETIME;
      case TIMESTAMP -> Route.TIMESTAMP;
      case BYTES, JSON -> Route.TEXT;
      case STRING ->
          switch (from) {
            case DECIMAL, NUMBER -> Route.NUMBER_AS_TEXT;
            case BOOLEAN -> Route.BOOLEAN_AS_TEXT;
            case DATETIME -> Route.TIME_AS_TEXT;
            case INSTANT -> source.key() ? Route.INSTANT_KEY_AS_TEXT : Route.TIME_AS_TEXT;
            default -> Route.TEXT;
          };
    };
  }

  /** STRING is the remedy for a value that cannot be parsed, so it keeps that as it came. */
  private static String tidied(String text, UnaryOperator<String> tidy) {
    try {
      return tidy.apply(text);
    } catch (Misfit misfit) {
      return text;
    }
  }

  private void writeText(String text, Bytes out) {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeDelimited(bytes);
    // The encoder puts a question mark for half a surrogate pair.
    if (out.contains(out.size() - bytes.length, '?') && !new String(bytes, UTF_8).equals(text)) {
      throw new Misfit(Misfit.Kind.MALFORMED, "is not valid Unicode");
    }
    if (bytes.length > maxLength) {
      checkLength(type == ColumnType.BYTES ? bytes.length : text.codePointCount(0, text.length()));
    }
  }

  private void checkLength(int length) {
    if (length > maxLength) {
      throw new Misfit(
          Misfit.Kind.OUT_OF_RANGE, "is longer than its %s(%s) column".formatted(type, maxLength));
    }
  }

  private static int truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "1", "true", "t", "y", "yes" -> 1;
      case "0", "false", "f", "n", "no" -> 0;
      default -> throw new Misfit(Misfit.Kind.MALFORMED, "is neither true nor false");
    };
  }
}
