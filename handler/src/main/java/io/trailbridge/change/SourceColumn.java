package io.trailbridge.change;

/**
 * A column's definition in the trail.
 *
 * @param precision for {@link Type#DECIMAL}, as is the scale
 * @param large whether it is a large object, which is never used to find a row
 */
public record SourceColumn(
    String name, Type type, int precision, int scale, boolean key, boolean large) {

  /** The families of source types that convert differently. */
  public enum Type {
    /** A number with a declared precision and scale. */
    DECIMAL,
    /** Oracle's bare NUMBER and FLOAT: 40 digits, with the point anywhere. */
    NUMBER,
    BINARY_FLOAT,
    DATETIME,
    INSTANT,
    TEXT,
    BINARY,
    BOOLEAN;

    public boolean isExactNumber() {
      return this == DECIMAL || this == NUMBER;
    }

    public boolean isTime() {
      return this == DATETIME || this == INSTANT;
    }
  }

  public SourceColumn asKey() {
    return new SourceColumn(name, type, precision, scale, true, large);
  }

  public static SourceColumn of(String name, Type type) {
    return new SourceColumn(name, type, 0, 0, false, false);
  }
}
