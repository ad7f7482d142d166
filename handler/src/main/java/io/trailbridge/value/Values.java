package io.trailbridge.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.config.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;

/** Reads typed values back, to print or order them. */
public final class Values {
  private Values() {}

  /** The current field in the spelling of a SQL literal's content; bytes in Base64. */
  public static String text(ColumnType type, Fields field) {
    long number = field.number();
    return switch (type) {
      case INT64 -> Long.toString(number);
      case BOOL -> Boolean.toString(number != 0);
      case FLOAT64 -> Double.toString(Double.longBitsToDouble(number));
      case DATE -> LocalDate.ofEpochDay(number).toString();
      case TIME ->
          DateTimeFormatter.ISO_LOCAL_TIME.format(
              LocalTime.ofNanoOfDay(CivilTime.microsOfDay(number) * 1000));
      case DATETIME -> timeText(CivilTime.epochMicros(number));
      case TIMESTAMP -> timestampText(number);
      case NUMERIC, BIGNUMERIC ->
          new BigDecimal(unscaled(field), Numbers.scaleOf(type))
              .stripTrailingZeros()
              .toPlainString();
      case STRING, JSON ->
          new String(field.array(), field.start(), field.end() - field.start(), UTF_8);
      case BYTES ->
          Base64.getEncoder()
              .encodeToString(Arrays.copyOfRange(field.array(), field.start(), field.end()));
    };
  }

  /** The day of a DATE, DATETIME or TIMESTAMP field. */
  public static long epochDay(ColumnType type, Fields field) {
    return switch (type) {
      case DATETIME -> CivilTime.epochDay(field.number());
      case TIMESTAMP -> Math.floorDiv(field.number(), CivilTime.MICROS_PER_DAY);
      default -> field.number();
    };
  }

  /** An instant as a TIMESTAMP literal spells it. */
  public static String timestampText(long epochMicros) {
    return timeText(epochMicros) + "+00";
  }

  private static String timeText(long epochMicros) {
    return CivilTime.instant(epochMicros).toString().replace('T', ' ').replace("Z", "");
  }

  /** Whether {@link #compare} takes the type. */
  public static boolean isOrdered(ColumnType type) {
    return switch (type) {
      case INT64, NUMERIC, BIGNUMERIC, STRING, DATE, DATETIME, TIMESTAMP -> true;
      case FLOAT64, BOOL, BYTES, TIME, JSON -> false;
    };
  }

  /** Orders two fields as BigQuery does. UTF-8 bytes sort by code point, unlike Java's strings. */
  public static int compare(ColumnType type, Fields first, Fields second) {
    return switch (type) {
      case NUMERIC, BIGNUMERIC -> compareDecimals(first, second);
      case STRING ->
          Arrays.compareUnsigned(
              first.array(),
              first.start(),
              first.end(),
              second.array(),
              second.start(),
              second.end());
      default -> Long.compare(first.number(), second.number());
    };
  }

  private static int compareDecimals(Fields first, Fields second) {
    int length = first.end() - first.start();
    int longer = Integer.compare(length, second.end() - second.start());
    int top = first.array()[first.end() - 1];
    int otherTop = second.array()[second.end() - 1];
    if (longer != 0 && (top < 0) == (otherTop < 0)) {
      return top < 0 ? -longer : longer;
    }
    int order = Integer.compare(top, otherTop);
    for (int i = length - 2; order == 0 && i >= 0; i--) {
      order =
          Byte.compareUnsigned(
              first.array()[first.start() + i], second.array()[second.start() + i]);
    }
    return order;
  }

  private static BigInteger unscaled(Fields field) {
    Bytes bigEndian = new Bytes();
    bigEndian.writeReversed(field.array(), field.start(), field.end());
    return new BigInteger(bigEndian.array(), 0, bigEndian.size());
  }
}
