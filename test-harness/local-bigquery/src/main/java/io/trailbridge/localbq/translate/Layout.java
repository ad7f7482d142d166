package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Partitioning;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a table lies in DuckDB. Each top-level RECORD column has a side table of its own, with a row
 * only where the record is not NULL, so that a table of many sparse records stays small.
 */
public final class Layout {
  /** The hidden column with the time at which a row arrived. */
  public static final String ARRIVED = "arrived";

  /** The hidden column with the code of a row's {@link Route}. */
  public static final String ROUTE = "route";

  /** The hidden column that joins a row to its records. */
  public static final String LINK = "link";

  public static final Duration FRESH = Duration.ofMinutes(30);

  /** The ways in which a row arrives. */
  public enum Route {
    JOB(0),
    WRITE_API(1),
    INSERT_ALL(2);

    private final byte code;

    Route(int code) {
      this.code = (byte) code;
    }

    public byte code() {
      return code;
    }
  }

  private Layout() {}

  public static String table(Table table) {
    return "t" + table.number();
  }

  public static String sideTable(Table table, Field record) {
    return table(table) + "_" + record.slot();
  }

  public static String column(Field field) {
    return "c" + field.slot();
  }

  /** The columns that lie in the main table, after the hidden ones. */
  public static List<Field> plainFields(Table table) {
    return table.fields().stream().filter(field -> field.kind() != Kind.STRUCT).toList();
  }

  public static String type(Type type) {
    return switch (type.kind()) {
      case INT64 -> "BIGINT";
      case NUMERIC -> "DECIMAL(38,9)";
      case FLOAT64 -> "DOUBLE";
      case BOOL -> "BOOLEAN";
      case DATE -> "DATE";
      case TIME -> "TIME";
      case DATETIME, TIMESTAMP -> "TIMESTAMP";
      case BYTES -> "BLOB";
      case BIGNUMERIC, STRING, JSON, GEOGRAPHY, INTERVAL -> "VARCHAR";
      case ARRAY -> type(type.element()) + "[]";
      case STRUCT ->
          IntStream.range(0, type.members().size())
              .mapToObj(i -> "f" + i + " " + type(type.members().get(i).type()))
              .collect(joining(", ", "STRUCT(", ")"));
    };
  }

  public static String member(String struct, int index) {
    return "struct_extract(" + struct + ", 'f" + index + "')";
  }

  /** The bytes that BigQuery counts for a value. */
  public static String size(Type type, String value) {
    return switch (type.kind()) {
      case STRING, JSON, GEOGRAPHY -> "coalesce(strlen(" + value + ") + 2, 0)";
      case BYTES -> "coalesce(octet_length(" + value + ") + 2, 0)";
      case ARRAY ->
          "coalesce(list_sum(list_transform(%s, lambda e: %s)), 0)"
              .formatted(value, size(type.element(), "e"));
      case STRUCT ->
          total(
              IntStream.range(0, type.members().size())
                  .mapToObj(i -> size(type.members().get(i).type(), member(value, i)))
                  .toList());
      default -> "CASE WHEN %s IS NULL THEN 0 ELSE %s END".formatted(value, fixedSize(type.kind()));
    };
  }

  /** The size of a value of this kind, or 0 if it varies. */
  public static int fixedSize(Kind kind) {
    return switch (kind) {
      case BOOL -> 1;
      case INT64, FLOAT64, DATE, DATETIME, TIME, TIMESTAMP -> 8;
      case NUMERIC, INTERVAL -> 16;
      case BIGNUMERIC -> 32;
      case STRING, BYTES, JSON, GEOGRAPHY, STRUCT, ARRAY -> 0;
    };
  }

  /** A sum as a balanced tree, since a chain of thousands of terms is too deep for DuckDB. */
  public static String total(List<String> terms) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.isEmpty() ? "0" : terms.getFirst()
        : "("
            + total(terms.subList(0, half))
            + " + "
            + total(terms.subList(half, terms.size()))
            + ")";
  }

  /** Whether a row was streamed within the given time. */
  public static String streamedWithin(Duration period, Instant now) {
    return "(%s > 0 AND %s > %s)"
        .formatted(ROUTE, ARRIVED, Wire.literal(Type.TIMESTAMP, now.minus(period)));
  }

  /** The lowest value of a row's partition. It is NULL for NULLs, and for fresh ingested rows. */
  public static String partitionStart(Table table, Instant now) {
    return switch (table.partitioning()) {
      case null -> "CAST(NULL AS BIGINT)";
      case Partitioning.ByTime(Field column, String unit, long _) ->
          "CAST(date_trunc('%s', %s) AS TIMESTAMP)"
              .formatted(
                  unit,
                  column != null
                      ? column(column)
                      : "CASE WHEN NOT "
                          + streamedWithin(FRESH, now)
                          + " THEN "
                          + ARRIVED
                          + " END");
      case Partitioning.ByRange(Field column, long start, long end, long interval) ->
          "CASE WHEN %1$s < %2$s OR %1$s >= %3$s THEN %5$s ELSE %1$s - (CAST(%1$s AS HUGEINT) - (%2$s)) %% %4$s END"
              .formatted(column(column), start, end, interval, Long.MIN_VALUE);
    };
  }

  /** The highest value of the partition that starts at the given one. */
  public static String partitionEnd(Table table, String start) {
    return switch (table.partitioning()) {
      case null -> start;
      case Partitioning.ByTime(Field column, String unit, long _) ->
          "CAST(%s + INTERVAL 1 %s - INTERVAL 1 MICROSECOND AS %s)"
              .formatted(start, unit, type(column == null ? Type.TIMESTAMP : column.type()));
      case Partitioning.ByRange range ->
          "CASE WHEN %1$s < %2$s THEN %3$s ELSE %1$s + %4$s END"
              .formatted(start, range.start(), Long.MAX_VALUE, range.interval() - 1);
    };
  }

  /** Whether a row's partition has not expired. */
  public static String unexpired(Table table, Instant now) {
    return table.partitioning() instanceof Partitioning.ByTime time && time.expiryMillis() > 0
        ? "coalesce(%s >= %s, true)"
            .formatted(
                partitionEnd(table, partitionStart(table, now)),
                Wire.literal(Type.TIMESTAMP, now.minusMillis(time.expiryMillis())))
        : "true";
  }
}
