package io.trailbridge.value;

/**
 * What a column holds at most, beyond what its type allows.
 *
 * @param length characters or bytes, or {@link #UNLIMITED}
 * @param wholeDigits digits before the point, or {@link #UNLIMITED}
 * @param scale digits after the point, or {@link #UNLIMITED}
 */
public record Limits(long length, int wholeDigits, int scale) {
  public static final int UNLIMITED = Integer.MAX_VALUE;
  public static final Limits NONE = new Limits(UNLIMITED, UNLIMITED, UNLIMITED);
}
