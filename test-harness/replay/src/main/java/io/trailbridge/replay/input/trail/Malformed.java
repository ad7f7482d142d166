package io.trailbridge.replay.input.trail;

/** Bytes that are not understood. The caller adds the file and offset. */
final class Malformed extends RuntimeException {
  Malformed(String cause) {
    super(cause);
  }
}
