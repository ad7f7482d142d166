package io.trailbridge.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;

/** Binary floating point, with Oracle's spellings of infinity and NaN. */
final class Floats {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");

  private Floats() {}

  static double parse(String text) {
    String number = text.strip();
    if (DECIMAL.matcher(number).matches()) {
      double value = Double.parseDouble(number);
      if (Double.isInfinite(value)) {
        // Oracle prints its largest double rounded up to 15 or 16 digits.
        if (Numbers.parse(number).abs().compareTo(new BigDecimal("1.79769313486232E308")) > 0) {
          throw new Misfit(Misfit.Kind.OUT_OF_RANGE, "is too large for its FLOAT64 column");
        }
        return Math.copySign(Double.MAX_VALUE, value);
      }
      return value;
    }
    return switch (number.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity", "~" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity", "-~" -> Double.NEGATIVE_INFINITY;
      default -> throw new Misfit(Misfit.Kind.MALFORMED, "is not a number");
    };
  }

  /** A decimal fits if the nearest double, cut to the same digits, gives it back. */
  static double parseExact(String text, Rounding rounding) {
    BigDecimal exact = Numbers.parse(text);
    double value = parse(text);
    int digits = exact.precision();
    if (digits > 17 || new BigDecimal(value).round(new MathContext(digits)).compareTo(exact) != 0) {
      rounding.alter("has more digits than its FLOAT64 column keeps");
    }
    return value;
  }
}
