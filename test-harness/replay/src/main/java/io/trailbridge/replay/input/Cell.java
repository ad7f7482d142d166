package io.trailbridge.replay.input;

import java.nio.ByteBuffer;

/** One column of a row image. */
public sealed interface Cell {
  /** A value in the text form that GoldenGate gives a handler. */
  record Text(String value) implements Cell {}

  /** The value of a RAW or BLOB column. */
  record Binary(ByteBuffer value) implements Cell {}

  /** The two ways in which a column has no value. */
  enum Empty implements Cell {
    NULL,
    ABSENT
  }
}
