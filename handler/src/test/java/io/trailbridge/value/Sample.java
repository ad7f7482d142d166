package io.trailbridge.value;

import io.trailbridge.config.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** A value of a BigQuery type, and one of the ways in which a trail may spell it. */
record Sample(String text, Object value) {
  private static final BigInteger BIGNUMERIC_END = BigInteger.TWO.pow(255);
  private static final List<String> REGIONS =
      List.of("US/Pacific", "Asia/Kathmandu", "Australia/Lord_Howe", "Europe/Dublin", "UTC");

  /** The ends of the type's range come up often. */
  static Sample any(ColumnType type, Random random) {
    return switch (type) {
      case INT64 -> number(BigInteger.TWO.pow(63), 0, random);
      case NUMERIC -> number(BigInteger.TEN.pow(38), 9, random);
      case BIGNUMERIC -> number(BIGNUMERIC_END, 38, random);
      case FLOAT64 -> floating(random);
      case BOOL -> {
        String text = oneOf(random, "1", "true", "TRUE", "Y", "0", "false", "FALSE", "N");
        yield new Sample(text, text.matches("1|true|TRUE|Y"));
      }
      case DATE -> {
        LocalDate day = time(random).toLocalDate();
        yield new Sample(day + oneOf(random, "", ":00:00:00", " 00:00:00.000"), day);
      }
      case TIME -> {
        LocalTime time = time(random).toLocalTime();
        yield new Sample(spell(time, random), time);
      }
      case DATETIME -> {
        LocalDateTime time = time(random);
        yield new Sample(spell(time, random), time);
      }
      case TIMESTAMP -> instant(random);
      case STRING, JSON -> {
        String text = text(random);
        yield new Sample(text, text);
      }
      case BYTES -> {
        byte[] bytes = new byte[random.nextInt(300)];
        random.nextBytes(bytes);
        yield new Sample(HexFormat.of().formatHex(bytes), ByteBuffer.wrap(bytes));
      }
    };
  }

  @SafeVarargs
  static <T> T oneOf(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Sample number(BigInteger end, int scale, Random random) {
    BigInteger size =
        switch (random.nextInt(4)) {
          // Around each power of two, where the encoding gains a byte or carries into a word.
          case 0 ->
              BigInteger.TWO
                  .pow(random.nextInt(256))
                  .subtract(BigInteger.valueOf(random.nextInt(2)));
          case 1 -> new BigInteger(random.nextInt(256), random);
          default ->
              new BigInteger(random.nextInt(64), random)
                  .multiply(BigInteger.TEN.pow(random.nextInt(scale + 1)));
        };
    BigInteger unscaled = size.min(end.subtract(BigInteger.ONE));
    if (random.nextBoolean()) {
      unscaled = (end.bitCount() == 1 ? size.min(end) : unscaled).negate();
    }
    BigDecimal value = new BigDecimal(unscaled, scale);
    String plain = value.stripTrailingZeros().toPlainString();
    String text =
        oneOf(
            random,
            plain,
            plain,
            plain.replaceFirst("^(-?)0\\.", "$1."),
            plain.replaceFirst("^(-?)", "$1000"),
            plain.replaceFirst("^(?!-)", "+"),
            plain + (plain.contains(".") ? "00" : "."),
            " " + plain + " ",
            value.setScale(scale + 3, RoundingMode.UNNECESSARY).toPlainString(),
            value.stripTrailingZeros().toString(),
            unscaled + "e-" + scale);
    return new Sample(text, scale == 0 ? (Object) unscaled.longValueExact() : value);
  }

  private static Sample floating(Random random) {
    double any = Double.longBitsToDouble(random.nextLong());
    return oneOf(
        random,
        new Sample(Double.toString(any), any),
        new Sample(String.format(Locale.ROOT, "%.16E", any), any),
        new Sample(oneOf(random, "Nan", "NaN"), Double.NaN),
        new Sample(oneOf(random, "Inf", "INF", "Infinity", "~"), Double.POSITIVE_INFINITY),
        new Sample(oneOf(random, "-Inf", "-INF", "-Infinity", "-~"), Double.NEGATIVE_INFINITY),
        new Sample("1.79769313486232E+308", Double.MAX_VALUE),
        new Sample("4.9406564584124654E-324", Double.MIN_VALUE),
        new Sample("-0", -0.0));
  }

  private static LocalDateTime time(Random random) {
    LocalDate first = LocalDate.of(1, 1, 1);
    LocalDate last = LocalDate.of(9999, 12, 31);
    LocalDate any = LocalDate.ofEpochDay(random.nextLong(first.toEpochDay(), last.toEpochDay()));
    long micros = random.nextLong(CivilTime.MICROS_PER_DAY);
    long microsOfDay =
        oneOf(random, micros, micros / 1_000_000 * 1_000_000, 0L, CivilTime.MICROS_PER_DAY - 1);
    return oneOf(
            random,
            any,
            any,
            any.withMonth(3).withDayOfMonth(1).minusDays(1),
            first,
            last,
            LocalDate.of(1969, 12, 31))
        .atTime(LocalTime.ofNanoOfDay(microsOfDay * 1000));
  }

  private static Sample instant(Random random) {
    LocalDateTime utc = time(random);
    Instant instant = utc.toInstant(ZoneOffset.UTC);
    ZonedDateTime offset = instant.atZone(ZoneOffset.ofTotalSeconds(random.nextInt(-48, 57) * 900));
    ZonedDateTime region = instant.atZone(ZoneId.of(REGIONS.get(random.nextInt(REGIONS.size()))));
    String inUtc = spell(utc, random) + oneOf(random, "", "Z", " UTC", " +00:00", "+00");
    if (Stream.of(offset, region).anyMatch(time -> time.getYear() < 1 || time.getYear() > 9999)) {
      return new Sample(inUtc, instant);
    }
    String atOffset = spell(offset.toLocalDateTime(), random);
    String inRegion = spell(region.toLocalDateTime(), random) + " ";
    String name =
        oneOf(random, region.getZone().getId(), region.getZone().getId().toUpperCase(Locale.ROOT));
    String text =
        oneOf(
            random,
            inUtc,
            atOffset + oneOf(random, "", " ", ":") + offset.getOffset(),
            atOffset + " " + offset.getOffset().toString().replaceFirst("^(.)0", "$1"),
            inRegion + name + " " + region.getOffset(),
            inRegion + name + " " + DateTimeFormatter.ofPattern("zzz", Locale.US).format(region));
    return new Sample(text, instant);
  }

  private static String spell(LocalDateTime time, Random random) {
    return time.toLocalDate() + oneOf(random, ":", " ", "T") + spell(time.toLocalTime(), random);
  }

  private static String spell(LocalTime time, Random random) {
    return oneOf(
            random,
            DateTimeFormatter.ISO_LOCAL_TIME,
            pattern("HH:mm:ss.SSSSSS"),
            pattern("HH:mm:ss.SSSSSSSSS"))
        .format(time);
  }

  private static DateTimeFormatter pattern(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(200), 0, oneOf(random, 0x80, 0x100, 0x3000, 0x110000))
        .filter(point -> Character.getType(point) != Character.SURROGATE)
        .forEach(text::appendCodePoint);
    return text.toString();
  }
}
