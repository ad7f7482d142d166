package io.trailbridge.change;

import static java.util.Objects.requireNonNull;

import java.util.OptionalInt;

/**
 * A change that cannot be written as it stands. The message never holds a row value. Whoever
 * catches it adds the table and position.
 */
public final class BadChange extends RuntimeException {
  private final int tooNarrowColumn;

  public BadChange(String reasonAndRemedy) {
    this(reasonAndRemedy, -1);
  }

  /** For a number that the source column at this index could hold, but its target cannot. */
  public BadChange(String reasonAndRemedy, int tooNarrowColumn) {
    super(reasonAndRemedy, null, false, false);
    this.tooNarrowColumn = tooNarrowColumn;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  public OptionalInt tooNarrowColumn() {
    return tooNarrowColumn < 0 ? OptionalInt.empty() : OptionalInt.of(tooNarrowColumn);
  }
}
