package io.trailbridge.replay.migration;

/** A load, comparison or repair that cannot be done. The message says why, and what to do. */
public final class Refusal extends RuntimeException {
  Refusal(String message) {
    super(message);
  }
}
