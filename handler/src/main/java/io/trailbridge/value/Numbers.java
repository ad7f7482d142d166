package io.trailbridge.value;

import io.trailbridge.change.Bytes;
import io.trailbridge.config.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;

/** Integers and decimals. Plain ones of up to 18 digits never become a {@link BigDecimal}. */
final class Numbers {
  static final int NUMERIC_SCALE = 9;
  static final int BIGNUMERIC_SCALE = 38;

  private static final int LONG_DIGITS = 18;
  private static final int MAX_TEXT = 1000;
  private static final long[] POWER_LOW = new long[BIGNUMERIC_SCALE + 1];
  private static final long[] POWER_HIGH = new long[BIGNUMERIC_SCALE + 1];

  static {
    Arrays.setAll(POWER_LOW, n -> BigInteger.TEN.pow(n).longValue());
    Arrays.setAll(POWER_HIGH, n -> BigInteger.TEN.pow(n).shiftRight(Long.SIZE).longValue());
  }

  private final String typeName;
  private final int storedScale;
  private final int scale;
  private final int wholeDigits;
  private final Rounding rounding;

  Numbers(ColumnType type, Limits limits, Rounding rounding) {
    this.typeName = type.name();
    this.storedScale = scaleOf(type);
    this.scale = Math.min(storedScale, limits.scale());
    this.wholeDigits = Math.min(type == ColumnType.NUMERIC ? 29 : 39, limits.wholeDigits());
    this.rounding = rounding;
  }

  static int scaleOf(ColumnType type) {
    return switch (type) {
      case NUMERIC -> NUMERIC_SCALE;
      case BIGNUMERIC -> BIGNUMERIC_SCALE;
      default -> 0;
    };
  }

  static BigDecimal parse(String text) {
    try {
      if (text.length() <= MAX_TEXT) {
        BigDecimal number = new BigDecimal(text.strip()).stripTrailingZeros();
        if (Math.abs((long) number.scale()) <= MAX_TEXT) {
          return number;
        }
      }
    } catch (NumberFormatException | ArithmeticException e) {
      throw new Misfit(Misfit.Kind.MALFORMED, "is not a number");
    }
    throw new Misfit(Misfit.Kind.MALFORMED, "has more than " + MAX_TEXT + " digits");
  }

  long integer(String text) {
    int length = text.length();
    int first = length > 1 && text.charAt(0) == '-' ? 1 : 0;
    if (length == 0 || length - first > LONG_DIGITS) {
      return anyInteger(text);
    }
    long value = 0;
    for (int i = first; i < length; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return anyInteger(text);
      }
      value = value * 10 + digit;
    }
    return first == 0 ? value : -value;
  }

  /** Appends the value times ten to the type's scale: delimited, little-endian and shortest. */
  void writeDecimal(String text, Bytes out) {
    int length = text.length();
    int first = length > 1 && text.charAt(0) == '-' ? 1 : 0;
    int point = length;
    long digits = 0;
    for (int i = first; i < length; i++) {
      int digit = text.charAt(i) - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (digit == '.' - '0' && point == length) {
        point = i;
      } else {
        writeAnyDecimal(text, out);
        return;
      }
    }
    int whole = point - first;
    int fraction = Math.max(length - point - 1, 0);
    int count = whole + fraction;
    if (count == 0 || count > LONG_DIGITS || fraction > scale || whole > wholeDigits) {
      writeAnyDecimal(text, out);
    } else {
      writeScaled(first == 0 ? digits : -digits, storedScale - fraction, out);
    }
  }

  /** Multiplies a signed word by an unsigned 128-bit power of ten, giving three words. */
  private static void writeScaled(long value, int power, Bytes out) {
    long powerLow = POWER_LOW[power];
    long powerHigh = POWER_HIGH[power];
    long low = value * powerLow;
    long carried = Math.multiplyHigh(value, powerLow) + (powerLow < 0 ? value : 0);
    long middle = value * powerHigh + carried;
    long overflow = Long.compareUnsigned(middle, carried) < 0 ? 1 : 0;
    long high = Math.multiplyHigh(value, powerHigh) + (carried >> 63) + overflow;

    long sign = high >> 63;
    int bits;
    if (high != sign) {
      bits = 192 - Long.numberOfLeadingZeros(high ^ sign);
    } else if (middle != sign) {
      bits = 128 - Long.numberOfLeadingZeros(middle ^ sign);
    } else {
      bits = 64 - Long.numberOfLeadingZeros(low ^ sign);
    }
    int length = bits / 8 + 1;
    int end = out.size() + 1 + length;
    out.writeByte(length);
    out.writeFixed64(low);
    out.writeFixed64(middle);
    out.writeFixed64(high);
    out.resize(end);
  }

  private long anyInteger(String text) {
    return fit(text, Long.SIZE).longValue();
  }

  private void writeAnyDecimal(String text, Bytes out) {
    byte[] bigEndian = fit(text, 256).toByteArray();
    out.writeByte(bigEndian.length);
    out.writeReversed(bigEndian, 0, bigEndian.length);
  }

  private BigInteger fit(String text, int bits) {
    BigDecimal exact = parse(text);
    BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
    BigInteger stored = rounded.setScale(storedScale, RoundingMode.UNNECESSARY).unscaledValue();
    if (rounded.precision() - scale > wholeDigits || stored.bitLength() >= bits) {
      throw new Misfit(Misfit.Kind.OUT_OF_RANGE, "is too large for its " + typeName + " column");
    }
    if (exact.scale() > scale) {
      rounding.alter(
          "has more digits after the point than the %s that its %s column keeps"
              .formatted(scale, typeName));
    }
    return stored;
  }
}
