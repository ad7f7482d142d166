package io.trailbridge.replay.replicat;

/** Replicat has stopped, because the handler refused to start or to go on. */
public final class Abend extends RuntimeException {
  Abend(String message) {
    super(message);
  }

  /** The handler's own exceptions explain themselves. Any other needs its type to make sense. */
  Abend(Throwable cause) {
    super(
        cause.getClass().getName().startsWith("io.trailbridge.")
            ? cause.getMessage()
            : cause.toString(),
        cause);
  }
}
