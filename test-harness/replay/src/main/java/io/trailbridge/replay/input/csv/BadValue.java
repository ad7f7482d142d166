package io.trailbridge.replay.input.csv;

/** A value that cannot be read. The message completes "the value of column C ...". */
final class BadValue extends RuntimeException {
  BadValue(String cause) {
    super(cause);
  }
}
