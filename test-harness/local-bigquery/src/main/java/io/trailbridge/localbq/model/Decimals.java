package io.trailbridge.localbq.model;

import io.trailbridge.localbq.ServiceException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The ranges of NUMERIC and BIGNUMERIC, and the text in which the latter is stored. */
public final class Decimals {
  private static final BigDecimal NUMERIC_BOUND = BigDecimal.TEN.pow(29);
  private static final BigDecimal BIG_BOUND = new BigDecimal(BigInteger.TWO.pow(255), 38);
  private static final int MOST_DIGITS = 39;
  private static final char MIDDLE = 'O';

  private Decimals() {}

  public static int scale(Kind kind) {
    return kind == Kind.NUMERIC ? 9 : 38;
  }

  /** Rounds half away from zero to the type's scale, and refuses a value outside its range. */
  public static BigDecimal fit(BigDecimal value, Kind kind) {
    long digits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || digits < -MOST_DIGITS) {
      return BigDecimal.ZERO;
    }
    BigDecimal rounded =
        value.scale() > scale(kind) ? value.setScale(scale(kind), RoundingMode.HALF_UP) : value;
    if (digits >= 29 && (digits > MOST_DIGITS || !inRange(rounded, kind))) {
      throw ServiceException.invalidQuery("Invalid " + kind + " value: numeric overflow");
    }
    return rounded;
  }

  private static boolean inRange(BigDecimal value, Kind kind) {
    return kind == Kind.NUMERIC
        ? value.abs().compareTo(NUMERIC_BOUND) < 0
        : value.compareTo(BIG_BOUND) < 0 && value.compareTo(BIG_BOUND.negate()) >= 0;
  }

  /**
   * Text that sorts as the numbers do and is equal only for equal numbers: a sign, a character for
   * the magnitude, then the significant digits. A negative number has the last two complemented,
   * and a terminator that sorts after every digit.
   */
  public static String toSortable(BigDecimal value) {
    if (value.signum() == 0) {
      return "0";
    }
    String digits = value.unscaledValue().abs().toString();
    int magnitude = digits.length() - value.scale();
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    digits = digits.substring(0, end);
    return value.signum() > 0
        ? "1" + (char) (MIDDLE + magnitude) + digits
        : "-" + (char) (MIDDLE - magnitude) + complement(digits) + "~";
  }

  public static BigDecimal fromSortable(String text) {
    if (text.equals("0")) {
      return BigDecimal.ZERO;
    }
    int magnitude = text.charAt(1) - MIDDLE;
    if (text.charAt(0) == '1') {
      return new BigDecimal(new BigInteger(text.substring(2)), text.length() - 2 - magnitude);
    }
    String digits = complement(text.substring(2, text.length() - 1));
    return new BigDecimal(new BigInteger(digits).negate(), digits.length() + magnitude);
  }

  private static String complement(String digits) {
    char[] result = digits.toCharArray();
    for (int i = 0; i < result.length; i++) {
      result[i] = (char) ('0' + '9' - result[i]);
    }
    return new String(result);
  }
}
