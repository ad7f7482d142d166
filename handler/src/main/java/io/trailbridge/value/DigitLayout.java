package io.trailbridge.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Eight characters of digits and separators, which are checked and read as one word.
 *
 * @param zeros the layout's text, with a zero for each digit
 * @param headroom for each byte, the most that can be added to a fitting one without setting its
 *     top bit
 */
record DigitLayout(long zeros, long headroom) {
  static final long MISMATCH = -1;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static DigitLayout of(String zeros) {
    byte[] headroom = new byte[Long.BYTES];
    for (int i = 0; i < headroom.length; i++) {
      headroom[i] = (byte) (Byte.MAX_VALUE - (zeros.charAt(i) == '0' ? 9 : 0));
    }
    return new DigitLayout(word(zeros.getBytes(US_ASCII), 0), word(headroom, 0));
  }

  /** The two-digit number that starts at an index of the layout. */
  static int pairAt(long pairs, int index) {
    return (int) (pairs >>> (index * Byte.SIZE)) & 0xFF;
  }

  /** What {@link #pairAt} takes, or {@link #MISMATCH}. */
  long pairs(byte[] text, int from) {
    if (text.length - from < Long.BYTES) {
      return MISMATCH;
    }
    long digits = word(text, from) ^ zeros;
    boolean fits = (((digits + headroom) | digits) & 0x8080808080808080L) == 0;
    return fits ? digits * 10 + (digits >>> Byte.SIZE) : MISMATCH;
  }

  private static long word(byte[] bytes, int from) {
    return (long) WORD.get(bytes, from);
  }
}
