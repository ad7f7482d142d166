package io.trailbridge.value;

/** A value that its column cannot hold exactly. It never quotes the value. */
public final class Misfit extends RuntimeException {
  /** Decides which remedies are offered. */
  public enum Kind {
    /** It would fit with fewer digits after the point. */
    TOO_PRECISE,
    OUT_OF_RANGE,
    MALFORMED
  }

  private final Kind kind;

  Misfit(Kind kind, String problem) {
    super(problem, null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
