package io.trailbridge.config;

/** A value that cannot be read. The message says what is expected. */
final class BadValue extends RuntimeException {
  BadValue(String expectation) {
    super(expectation);
  }
}
