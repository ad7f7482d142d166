package io.trailbridge.schema;

import io.trailbridge.change.SourceColumn;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.ValueSettings;
import io.trailbridge.value.Values;

/** Which BigQuery type holds every value of a source type. */
public final class Types {
  private Types() {}

  public static ColumnType natural(SourceColumn column, ValueSettings values) {
    return switch (column.type()) {
      case DECIMAL -> decimal(column.precision() - column.scale(), column.scale());
      case NUMBER -> values.mapLargeNumbersAsStrings() ? ColumnType.STRING : ColumnType.BIGNUMERIC;
      case BINARY_FLOAT -> ColumnType.FLOAT64;
      case DATETIME -> ColumnType.DATETIME;
      case INSTANT -> ColumnType.TIMESTAMP;
      case TEXT -> ColumnType.STRING;
      case BINARY -> ColumnType.BYTES;
      case BOOLEAN -> ColumnType.BOOL;
    };
  }

  /** Whether BigQuery can make the change in place, with no value altered. */
  public static boolean widens(ColumnType from, ColumnType to) {
    return (from == ColumnType.INT64 && to == ColumnType.NUMERIC)
        || ((from == ColumnType.INT64 || from == ColumnType.NUMERIC)
            && to == ColumnType.BIGNUMERIC);
  }

  /** Whether a column's values, cast to STRING, read as the handler would have written them. */
  public static boolean castsAsWritten(SourceColumn.Type source, ColumnType column) {
    return switch (column) {
      case STRING -> true;
      case INT64, NUMERIC, BIGNUMERIC -> source.isExactNumber();
      case DATETIME -> source == SourceColumn.Type.DATETIME;
      case TIMESTAMP -> source == SourceColumn.Type.INSTANT;
      case BOOL -> source == SourceColumn.Type.BOOLEAN;
      case BYTES -> source == SourceColumn.Type.BINARY;
      case FLOAT64, DATE, TIME, JSON -> false;
    };
  }

  public static boolean canCluster(ColumnType type) {
    return type == ColumnType.BOOL || Values.isOrdered(type);
  }

  private static ColumnType decimal(int wholeDigits, int scale) {
    if (scale <= 0 && wholeDigits <= 18) {
      return ColumnType.INT64;
    }
    if (scale <= 9 && wholeDigits <= 29) {
      return ColumnType.NUMERIC;
    }
    return scale <= 38 && wholeDigits <= 38 ? ColumnType.BIGNUMERIC : ColumnType.STRING;
  }
}
