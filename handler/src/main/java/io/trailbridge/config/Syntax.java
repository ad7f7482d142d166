package io.trailbridge.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a property's text into a value, or throws {@link BadValue}. */
interface Syntax<T> {
  Syntax<String> TEXT = text -> text;
  Syntax<Secret> SECRET = Secret::new;
  Syntax<Boolean> BOOLEAN = choice(Map.of("true", true, "false", false));
  Syntax<List<String>> LIST =
      text -> Stream.of(text.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  Syntax<Duration> DURATION =
      text ->
          Duration.ofMillis(
              quantity(
                  text,
                  Map.of("", 1L, "ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L),
                  "must be a duration such as 500ms, 30s, 3m or 1.5h"));
  Syntax<Long> SIZE =
      text ->
          quantity(
              text.replaceFirst("(?i)(?<=[kmg])b$", ""),
              Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30),
              "must be a size such as 512k, 256m or 1.5g");
  Syntax<Path> PATH =
      text -> {
        try {
          return Path.of(text);
        } catch (InvalidPathException e) {
          throw new BadValue("is not a path: " + e.getReason());
        }
      };
  Syntax<ZoneId> ZONE =
      text -> {
        try {
          return ZoneId.of(
              ZoneId.getAvailableZoneIds().stream()
                  .filter(text::equalsIgnoreCase)
                  .findFirst()
                  .orElse(text));
        } catch (DateTimeException e) {
          throw new BadValue("must be a time zone such as UTC, +05:30 or Europe/Paris");
        }
      };
  Syntax<String> DATASET =
      matching("\\w{1,1024}", "must be a dataset name: letters, digits and underscores");
  Syntax<String> LOCATION =
      matching("[A-Za-z][A-Za-z0-9-]+", "must be a location such as US, EU or europe-west2");
  Syntax<String> KMS_KEY =
      matching(
          "projects/[\\w.:-]+/locations/[\\w-]+/keyRings/[\\w-]+/cryptoKeys/[\\w-]+",
          "must look like projects/P/locations/L/keyRings/R/cryptoKeys/K");

  T parse(String text);

  default Syntax<T> where(Predicate<T> allowed, String expectation) {
    return text -> {
      T value = parse(text);
      if (!allowed.test(value)) {
        throw new BadValue(expectation);
      }
      return value;
    };
  }

  static Syntax<String> matching(String regex, String expectation) {
    return TEXT.where(text -> text.matches(regex), expectation);
  }

  static Syntax<Integer> integer(int least, int most) {
    String expectation = "must be a whole number from " + least + " to " + most;
    Syntax<Integer> number = text -> Integer.valueOf(matching("\\d{1,9}", expectation).parse(text));
    return number.where(n -> n >= least && n <= most, expectation);
  }

  /** One of the given words, in any letter case. */
  static <T> Syntax<T> choice(Map<String, T> choices) {
    Map<String, T> byWord = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byWord.putAll(choices);
    return text -> {
      T value = byWord.get(text);
      if (value == null) {
        throw new BadValue("must be one of " + String.join(", ", byWord.keySet()));
      }
      return value;
    };
  }

  private static long quantity(String text, Map<String, Long> units, String expectation) {
    Matcher parts = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) *([a-zA-Z]*)").matcher(text);
    Long unit = parts.matches() ? units.get(parts.group(2).toLowerCase(Locale.ROOT)) : null;
    if (unit == null) {
      throw new BadValue(expectation);
    }
    double amount = Double.parseDouble(parts.group(1)) * unit;
    if (amount > 1e15) {
      throw new BadValue("is too large");
    }
    return Math.round(amount);
  }
}
