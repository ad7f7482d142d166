package io.trailbridge.value;

/** Consent to drop digits, and the count of values that lost some. */
public final class Rounding {
  public static final Rounding NEVER = new Rounding(false);

  private final boolean allowed;
  private int altered;

  private Rounding(boolean allowed) {
    this.allowed = allowed;
  }

  public static Rounding allowed() {
    return new Rounding(true);
  }

  /** The values altered since the last call. */
  public int takeCount() {
    int count = altered;
    if (count != 0) {
      altered = 0;
    }
    return count;
  }

  /** Counts one altered value, or refuses it. */
  void alter(String problem) {
    if (!allowed) {
      throw new Misfit(Misfit.Kind.TOO_PRECISE, problem);
    }
    altered++;
  }
}
