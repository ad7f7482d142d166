package io.trailbridge.localbq.model;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The families of GoogleSQL types. One that coerces to another comes before it. */
public enum Kind {
  INT64,
  NUMERIC,
  BIGNUMERIC,
  FLOAT64,
  BOOL,
  DATE,
  DATETIME,
  TIME,
  TIMESTAMP,
  STRING,
  BYTES,
  JSON,
  GEOGRAPHY,
  INTERVAL,
  STRUCT,
  ARRAY;

  /** The kind with this name or alias in SQL. */
  public static Optional<Kind> inSql(String name) {
    String canonical =
        switch (name.toUpperCase(Locale.ROOT)) {
          case "INT", "SMALLINT", "INTEGER", "BIGINT", "TINYINT", "BYTEINT" -> "INT64";
          case "DECIMAL" -> "NUMERIC";
          case "BIGDECIMAL" -> "BIGNUMERIC";
          case "BOOLEAN" -> "BOOL";
          case String other -> other;
        };
    return Arrays.stream(values()).filter(kind -> kind.name().equals(canonical)).findFirst();
  }

  /** The kind with this name in a REST schema. */
  static Optional<Kind> inRest(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "FLOAT" -> Optional.of(FLOAT64);
      case "RECORD" -> Optional.of(STRUCT);
      case "ARRAY" -> Optional.empty();
      default -> inSql(name);
    };
  }

  public String restName() {
    return switch (this) {
      case INT64 -> "INTEGER";
      case FLOAT64 -> "FLOAT";
      case BOOL -> "BOOLEAN";
      case STRUCT -> "RECORD";
      default -> name();
    };
  }

  public Type type() {
    return new Type(this, List.of());
  }

  public boolean isNumber() {
    return compareTo(FLOAT64) <= 0;
  }

  public boolean isDecimal() {
    return this == NUMERIC || this == BIGNUMERIC;
  }

  public boolean isTemporal() {
    return compareTo(DATE) >= 0 && compareTo(TIMESTAMP) <= 0;
  }

  public boolean isOrdered() {
    return compareTo(BYTES) <= 0;
  }
}
