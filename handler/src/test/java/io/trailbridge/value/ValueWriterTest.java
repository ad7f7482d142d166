package io.trailbridge.value;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.config.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused, rounded or kept as text. The JDK's parsers judge damaged spellings. */
class ValueWriterTest {
  private static final int SAMPLES = Boolean.getBoolean("trailbridge.long") ? 1_000_000 : 10_000;
  private static final String REFUSED = "refused";
  private static final DateTimeFormatter STRICT =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR, 4)
          .appendPattern("-MM-dd[ HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({
    "INT64, 19, 0",
    "NUMERIC, 29, 9",
    "BIGNUMERIC, 39, 38",
    "NUMERIC, 3, 2",
    "NUMERIC, 0, 9",
    "BIGNUMERIC, 5, 0"
  })
  void aDamagedNumberIsWhatBigDecimalMakesOfIt(ColumnType type, int whole, int scale) {
    Limits limits = new Limits(Limits.UNLIMITED, whole, scale);
    for (int i = 0; i < SAMPLES; i++) {
      String text = damaged(Sample.any(type, random).text());
      Optional<BigDecimal> exact = decimal(text);
      Optional<BigDecimal> rounded =
          exact
              .map(value -> value.setScale(scale, RoundingMode.HALF_UP))
              .filter(value -> value.abs().compareTo(BigDecimal.TEN.pow(whole)) < 0)
              .filter(value ->
                  value.unscaledValue().bitLength() < (type == ColumnType.INT64 ? 64 : 256));
      boolean altered = rounded.filter(value -> value.compareTo(exact.get()) != 0).isPresent();
      String expected =
          rounded.map(value -> value.stripTrailingZeros().toPlainString()).orElse(REFUSED);
      SourceColumn source = SourceColumn.of("V", SourceColumn.Type.NUMBER);
      Rounding rounding = Rounding.allowed();

      assertThat(stored(text, source, type, limits, Rounding.NEVER))
          .as(text)
          .isEqualTo(altered ? REFUSED : expected);
      assertThat(stored(text, source, type, limits, rounding)).as(text).isEqualTo(expected);
      assertThat(rounding.takeCount()).as(text).isEqualTo(altered ? 1 : 0);
    }
  }

  @Test
  void aDamagedTimeIsWhatTheJdkMakesOfIt() {
    SourceColumn source = SourceColumn.of("V", SourceColumn.Type.DATETIME);
    for (int i = 0; i < SAMPLES; i++) {
      String text = damaged(Sample.any(ColumnType.DATETIME, random).text());
      // What follows a whole time is a zone, and Oracle may pad a fraction with any number of
      // zeros.
      if (!text.matches("(?s).{19}(\\.?\\d*[^\\d.].*|\\.|\\.\\d{10,})")) {
        String found = stored(text, source, ColumnType.DATETIME, Limits.NONE, Rounding.NEVER);
        assertThat(found.equals(REFUSED) ? Optional.empty() : time(found))
            .as(text)
            .isEqualTo(time(text));
      }
    }
  }

  /** Every stop over a number or a time names STRING as a remedy, so that must take anything. */
  @ParameterizedTest
  @CsvSource({
    "NUMBER, BIGNUMERIC",
    "DATETIME, DATETIME",
    "INSTANT, TIMESTAMP",
    "BINARY_FLOAT, FLOAT64",
    "BOOLEAN, BOOL"
  })
  void textHoldsWhateverATypeRefuses(SourceColumn.Type family, ColumnType type) {
    for (int i = 0; i < SAMPLES / 4; i++) {
      String text = damaged(Sample.any(type, random).text());
      SourceColumn source = new SourceColumn("V", family, 0, 0, random.nextBoolean(), false);
      String typed = stored(text, source, type, Limits.NONE, Rounding.NEVER);
      String kept = stored(text, source, ColumnType.STRING, Limits.NONE, Rounding.NEVER);

      assertThat(kept).as(text).isNotEqualTo(REFUSED);
      assertThat(stored(kept, source, type, Limits.NONE, Rounding.NEVER)).as(text).isEqualTo(typed);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NUMBER | STRING | 1.50E+3 | 1500 |
          NUMBER | STRING | -.10 | -0.1 |
          NUMBER | STRING | ~ | ~ |
          NUMBER | FLOAT64 | 0.1 | 0.1 |
          NUMBER | FLOAT64 | 9007199254740993 | refused | 9.007199254740992E15
          NUMBER | INT64 | -2.5 | refused | -3
          NUMBER | BIGNUMERIC | 1E-130 | refused | 0
          NUMBER | BIGNUMERIC | 9.99E125 | refused |
          NUMBER | BIGNUMERIC | 1E999999999 | refused |
          NUMBER | NUMERIC | 1,5 | refused |
          NUMBER | NUMERIC | 99999999999999999999999999999.9999999995 | refused |
          BINARY_FLOAT | FLOAT64 | 1E309 | refused |
          BINARY_FLOAT | FLOAT64 | 0x1p3 | refused |
          BINARY_FLOAT | FLOAT64 | 1d | refused |
          DATETIME | DATETIME | 9999-12-31:23:59:59.999999999 | refused | 9999-12-31 23:59:59.999999
          DATETIME | DATETIME | 1500-02-29:00:00:00 | refused |
          DATETIME | DATETIME | -4712-01-01:00:00:00 | refused |
          DATETIME | STRING | -4712-01-01:00:00:00 | -4712-01-01 00:00:00 |
          DATETIME | STRING | 2024-02-29:13:05:00.120000000 | 2024-02-29 13:05:00.120 |
          DATETIME | DATE | 2024-02-29:13:05:00 | refused | 2024-02-29
          INSTANT | DATETIME | 2024-02-29:13:05:00 +05:30 | 2024-02-29 07:35:00 |
          INSTANT | TIMESTAMP | 0001-01-01:00:00:00 +01:00 | refused |
          INSTANT | TIMESTAMP | 2024-01-01:00:00:00 Mars/Olympus | refused |
          INSTANT | TIMESTAMP | 2024-11-03:01:30:00 US/Pacific | refused | 2024-11-03 09:30:00+00
          INSTANT | TIMESTAMP | 2024-11-03:01:30:00 US/Pacific PDT | 2024-11-03 08:30:00+00 |
          BOOLEAN | BOOL | 2 | refused |
          """)
  void edges(SourceColumn.Type family, ColumnType type, String text, String exact, String rounded) {
    SourceColumn source = SourceColumn.of("V", family);
    Rounding rounding = Rounding.allowed();

    assertThat(stored(text, source, type, Limits.NONE, Rounding.NEVER)).isEqualTo(exact);
    assertThat(stored(text, source, type, Limits.NONE, rounding))
        .isEqualTo(requireNonNullElse(rounded, exact));
    assertThat(rounding.takeCount()).isEqualTo(rounded == null ? 0 : 1);
  }

  @Test
  void aLengthCountsCharactersOrBytesAndHalfACharacterIsRefused() {
    SourceColumn source = SourceColumn.of("V", SourceColumn.Type.TEXT);
    Limits two = new Limits(2, Limits.UNLIMITED, Limits.UNLIMITED);

    assertThat(stored("é🚐", source, ColumnType.STRING, two, Rounding.NEVER)).isEqualTo("é🚐");
    assertThat(stored("abc", source, ColumnType.STRING, two, Rounding.allowed()))
        .isEqualTo(REFUSED);
    assertThat(stored("éa", source, ColumnType.BYTES, two, Rounding.NEVER)).isEqualTo(REFUSED);
    assertThat(stored("🚐".substring(1), source, ColumnType.STRING, two, Rounding.NEVER))
        .isEqualTo(REFUSED);
  }

  private static String stored(
      String text, SourceColumn source, ColumnType type, Limits limits, Rounding rounding) {
    Bytes field = new Bytes();
    try {
      new ValueWriter(0, source, type, limits, rounding, ZoneOffset.UTC).write(text, field);
    } catch (Misfit misfit) {
      return REFUSED;
    }
    return Values.text(type, new Fields().over(field));
  }

  private String damaged(String text) {
    String alphabet = "00112399--..::+ eET/,é\0";
    StringBuilder damaged = new StringBuilder(text);
    for (int edits = random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(damaged.length() + 1);
      int pick = random.nextInt(alphabet.length());
      damaged.replace(
          at,
          at + Sample.oneOf(random, 0, 1, 1, 1, 40),
          alphabet.substring(pick, pick + Sample.oneOf(random, 0, 1, 1)));
    }
    return damaged.toString();
  }

  /** Empty also where the exponent is far beyond any database's. */
  private static Optional<BigDecimal> decimal(String text) {
    try {
      return Optional.of(new BigDecimal(text.strip()).stripTrailingZeros())
          .filter(value -> Math.abs((long) value.scale()) <= 1000);
    } catch (NumberFormatException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  private static Optional<LocalDateTime> time(String text) {
    try {
      String spaced =
          text.length() == 10 ? text + " 00:00:00" : text.replaceFirst("^(.{10})[:T]", "$1 ");
      return Optional.of(LocalDateTime.parse(spaced, STRICT))
          .filter(time -> time.getYear() > 0 && time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
