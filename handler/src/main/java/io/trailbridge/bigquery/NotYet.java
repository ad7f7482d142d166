package io.trailbridge.bigquery;

/** Says that something awaited has not happened, so that {@link Retry} tries again. */
public final class NotYet extends RuntimeException {
  public NotYet(String message) {
    super(message, null, false, false);
  }
}
