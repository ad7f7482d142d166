package io.trailbridge.replay.migration;

import static java.util.stream.Collectors.joining;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.table.TableSql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that compare staged rows with a mirror. Both sides are grouped by key, so a
 * doubled row is counted rather than multiplied by a join. Column {@code i} is {@code ci}
 * throughout.
 */
final class ComparisonSql {
  private final Shape shape;
  private final Layout mirror;
  private final @Nullable String staged;

  /** {@code staged} selects the source's rows, and is null if it has none. */
  ComparisonSql(Shape shape, Layout mirror, @Nullable String staged) {
    this.shape = shape;
    this.mirror = mirror;
    this.staged = staged;
  }

  /** A row for each verdict: its count, the rows on each side, and how often each value differs. */
  String totals() {
    String count =
        shape.keyless()
            ? "SUM(IF(in_source = in_mirror, in_source, ABS(in_source - in_mirror)))"
            : "COUNT(*)";
    return "%s\nSELECT verdict, %s AS found, SUM(in_source) AS source_rows, SUM(in_mirror) AS mirror_rows%s FROM judged GROUP BY verdict"
        .formatted(judged(), count, more(values(), i -> "COUNTIF(d%d) AS d%<d".formatted(i)));
  }

  /** The first keys of each verdict, as text, and which values differ under them. */
  String examples(int limit) {
    String order = list(IntStream.of(shape.keyIndexes()), i -> "c" + i);
    return """
    %s
    SELECT verdict, in_source, in_mirror%s%s
    FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY verdict%s) AS place FROM judged WHERE verdict != 'EQUAL')
    WHERE place <= %d ORDER BY verdict, place\
    """
        .formatted(
            judged(),
            more(
                IntStream.of(shape.keyIndexes()),
                i -> Sql.convert("c" + i, comparableType(i), ColumnType.STRING) + " AS k" + i),
            more(values(), i -> "d" + i),
            order.isEmpty() ? "" : " ORDER BY " + order,
            limit);
  }

  /**
   * One MERGE that makes the mirror equal. Copy 0 of a key finds the mirror's rows. SQL cannot
   * delete one of two equal rows, so a surplus deletes them all and copies from 1 put back the
   * rest.
   */
  String repair() {
    String putBack =
        shape.keyless()
            ? "IF(in_mirror > in_source, in_source, in_source - in_mirror)"
            : "IF(in_mirror > 1, in_source, 0)";
    String finds = shape.keyless() ? "s.in_mirror > s.in_source AND " + alive() : "TRUE";
    String inserts = shape.keyless() ? "s.copy_number > 0" : "s.copy_number > 0 OR s.in_mirror = 0";
    List<String> names = new ArrayList<>(all().mapToObj(this::name).toList());
    List<String> written =
        new ArrayList<>(
            all().mapToObj(i -> Sql.convert("s.c" + i, comparableType(i), type(i))).toList());
    String keepsDeleted = "";
    if (deleted() != null) {
      names.add(deleted());
      written.add("FALSE");
      keepsDeleted =
          shape.keyless()
              ? ""
              : "WHEN MATCHED AND s.in_source = 0 AND s.in_mirror = 1 THEN UPDATE SET t.%s = TRUE\n"
                  .formatted(deleted());
    }
    return """
    MERGE %s AS t
    USING (%s
    SELECT judged.*, copy_number FROM judged CROSS JOIN UNNEST(GENERATE_ARRAY(0, %s)) AS copy_number
    WHERE verdict != 'EQUAL') AS s
    ON s.copy_number = 0 AND %s AND %s AND %s
    %sWHEN MATCHED AND s.in_mirror > s.in_source THEN DELETE
    WHEN MATCHED THEN UPDATE SET %s
    WHEN NOT MATCHED AND (%s) THEN INSERT (%s) VALUES (%s)\
    """
        .formatted(
            Sql.table(mirror.table()),
            judged(),
            putBack,
            finds,
            keys().mapToObj(this::sameKey).collect(joining(" AND ")),
            TableSql.everyRow(mirror, "t"),
            keepsDeleted,
            list(
                IntStream.range(0, names.size()),
                i -> "t." + names.get(i) + " = " + written.get(i)),
            inserts,
            String.join(", ", names),
            String.join(", ", written));
  }

  /** The columns that are not part of the key. */
  IntStream values() {
    return all().filter(i -> !isKey(i));
  }

  /** A row for each key, with the source's values, its copies on each side, and the verdict. */
  private String judged() {
    String source =
        staged == null
            ? ""
            : "SELECT TRUE AS is_source, %s FROM %s AS s\n  UNION ALL\n  "
                .formatted(list(all(), i -> comparable("s.c" + i, i) + " AS c" + i), staged);
    String differs = values().mapToObj(i -> " OR d" + i).collect(joining("", "FALSE", ""));
    String cases =
        shape.keyless()
            ? ""
            : "WHEN in_source > 1 THEN 'DOUBLED_IN_SOURCE' WHEN in_mirror > 1 THEN 'DOUBLED' ";
    return """
    WITH sides AS (
      %sSELECT FALSE AS is_source, %s FROM %s AS t WHERE %s AND %s),
    paired AS (
      SELECT %s, COUNTIF(is_source) AS in_source, COUNTIF(NOT is_source) AS in_mirror%s
      FROM sides GROUP BY %6$s),
    marked AS (SELECT *%s FROM paired),
    judged AS (
      SELECT *, CASE %sWHEN in_source > in_mirror THEN 'MISSING' WHEN in_source < in_mirror THEN 'EXTRA'
        WHEN %s THEN 'DIFFERING' ELSE 'EQUAL' END AS verdict
      FROM marked)\
    """
        .formatted(
            source,
            list(all(), i -> comparable("t." + name(i), i) + " AS c" + i),
            Sql.table(mirror.table()),
            alive(),
            TableSql.everyRow(mirror, "t"),
            list(keys(), i -> "c" + i),
            more(
                values(),
                i ->
                    "MAX(IF(is_source, c%d, NULL)) AS c%<d, MAX(IF(is_source, NULL, c%<d)) AS m%<d"
                        .formatted(i)),
            more(
                values(),
                i ->
                    "in_source = 1 AND in_mirror = 1 AND c%d IS DISTINCT FROM m%<d AS d%<d"
                        .formatted(i)),
            cases,
            differs);
  }

  private String sameKey(int column) {
    String form =
        type(column) == ColumnType.FLOAT64
            ? "%1$s IS NOT DISTINCT FROM %2$s"
            : "(%1$s = %2$s OR (%1$s IS NULL AND %2$s IS NULL))";
    return form.formatted(comparable("t." + name(column), column), "s.c" + column);
  }

  /** JSON has no equality, and a collation would hide a difference of case. */
  private String comparable(String value, int column) {
    boolean collated = mirror.column(shape.columns().get(column).name()).orElseThrow().collated();
    return collated
        ? "COLLATE(" + value + ", '')"
        : Sql.convert(value, type(column), comparableType(column));
  }

  private ColumnType comparableType(int column) {
    return type(column) == ColumnType.JSON ? ColumnType.STRING : type(column);
  }

  private String alive() {
    return deleted() == null ? "TRUE" : "t." + deleted() + " IS NOT TRUE";
  }

  private @Nullable String deleted() {
    return shape.keepsDeletedRows() && mirror.has(shape.nameOf(OwnColumn.DELETED))
        ? Sql.name(shape.nameOf(OwnColumn.DELETED))
        : null;
  }

  private boolean isKey(int column) {
    return shape.keyless() || shape.columns().get(column).key();
  }

  private IntStream keys() {
    return all().filter(this::isKey);
  }

  private IntStream all() {
    return IntStream.range(0, shape.columns().size());
  }

  private ColumnType type(int column) {
    return shape.columns().get(column).type();
  }

  private String name(int column) {
    return Sql.name(shape.columns().get(column).name());
  }

  private static String list(IntStream columns, IntFunction<String> term) {
    return columns.mapToObj(term).collect(joining(", "));
  }

  /** Terms that continue a list. */
  private static String more(IntStream columns, IntFunction<String> term) {
    return columns.mapToObj(i -> ", " + term.apply(i)).collect(joining());
  }
}
