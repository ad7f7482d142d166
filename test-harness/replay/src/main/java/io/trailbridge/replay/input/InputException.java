package io.trailbridge.replay.input;

/** A file that cannot be read. The message names the file, the line or offset, and the cause. */
public final class InputException extends RuntimeException {
  public InputException(String place, String cause) {
    super(place + ": " + cause);
  }

  public InputException(String place, String cause, Throwable underlying) {
    super(place + ": " + cause, underlying);
  }
}
