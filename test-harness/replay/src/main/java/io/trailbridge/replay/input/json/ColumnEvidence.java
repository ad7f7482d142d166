package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.ColumnDefinition;
import java.math.BigDecimal;
import java.util.List;

/** The narrowest type that holds, without loss, every value seen so far in a column. */
final class ColumnEvidence {
  private static final int BIGNUMERIC_DIGITS = 38;
  private static final int NUMERIC_SCALE = 9;
  private static final int ALWAYS_FITS_LONG = 18;

  /** The numeric types are in order of width. */
  private enum Guess {
    NOTHING("text, always null"),
    INTEGER("integer"),
    DECIMAL("decimal"),
    WIDE_DECIMAL("wide decimal"),
    DATE_TIME("date and time"),
    BOOLEAN("boolean"),
    BYTES("bytes"),
    TEXT("text");

    private final String description;

    Guess(String description) {
      this.description = description;
    }

    boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == WIDE_DECIMAL;
    }
  }

  private Guess guess = Guess.NOTHING;

  void add(Json.Scalar value) {
    if (guess == Guess.TEXT) {
      return;
    }
    Guess seen =
        switch (value.type()) {
          case NULL -> guess;
          case BOOLEAN -> Guess.BOOLEAN;
          case BYTES -> Guess.BYTES;
          case NUMBER -> number(value.text());
          case STRING -> Timestamps.fitsDateTime(value.text()) ? Guess.DATE_TIME : Guess.TEXT;
        };
    if (guess.isNumber() && seen.isNumber()) {
      guess = seen.compareTo(guess) > 0 ? seen : guess;
    } else {
      guess = guess == Guess.NOTHING || guess == seen ? seen : Guess.TEXT;
    }
  }

  private static Guess number(String text) {
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException _) {
      return Guess.TEXT;
    }
    long wholeDigits = (long) number.precision() - number.scale();
    if (number.scale() == 0
        && (wholeDigits <= ALWAYS_FITS_LONG || number.toBigInteger().bitLength() < Long.SIZE)) {
      return Guess.INTEGER;
    } else if (wholeDigits <= BIGNUMERIC_DIGITS - NUMERIC_SCALE
        && number.scale() <= NUMERIC_SCALE) {
      return Guess.DECIMAL;
    }
    return wholeDigits <= BIGNUMERIC_DIGITS && number.scale() <= BIGNUMERIC_DIGITS
        ? Guess.WIDE_DECIMAL
        : Guess.TEXT;
  }

  ColumnDefinition definition(String name, List<String> keys) {
    boolean key = keys.contains(name);
    return switch (guess) {
      case INTEGER -> new ColumnDefinition(name, 134, 0, 0, 19, 0, key);
      case DECIMAL -> new ColumnDefinition(name, 64, 3, 0, BIGNUMERIC_DIGITS, NUMERIC_SCALE, key);
      case WIDE_DECIMAL -> new ColumnDefinition(name, 64, 2, 0, 50, 0, key);
      case DATE_TIME -> new ColumnDefinition(name, 192, 0, 0, 29, 0, key);
      case BOOLEAN -> new ColumnDefinition(name, 132, 0, 252, 1, 0, key);
      case BYTES -> new ColumnDefinition(name, 64, 4, 0, 4000, 0, key);
      case NOTHING, TEXT -> new ColumnDefinition(name, 64, 0, 0, 4000, 0, key);
    };
  }

  String description() {
    return guess.description;
  }
}
