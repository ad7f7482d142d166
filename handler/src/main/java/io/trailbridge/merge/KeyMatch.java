package io.trailbridge.merge;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.config.ColumnType;
import io.trailbridge.fold.KeyRange;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.StagedColumns;
import io.trailbridge.table.TableSql;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The conditions that find a batch's rows in a table: equal keys, and the constant bounds by which
 * BigQuery skips blocks and partitions.
 *
 * @param partitions given the table's alias, a condition that every row with a staged key meets
 */
record KeyMatch(Shape shape, Layout layout, KeyRange range, UnaryOperator<String> partitions) {

  KeyMatch(Shape shape, Layout layout, KeyRange range) {
    this(shape, layout, range, alias -> TableSql.everyRow(layout, alias));
  }

  KeyMatch within(UnaryOperator<String> knownPartitions) {
    return new KeyMatch(shape, layout, range, knownPartitions);
  }

  /** Joins the table as {@code t} to staged rows as {@code s}, within the bounds. */
  String on() {
    return equal(this::target, column -> "s." + StagedColumns.value(column)) + " AND " + bounds();
  }

  /** Plain equality where the batch allows, since BigQuery joins fastest on that. */
  String equal(IntFunction<String> left, IntFunction<String> right) {
    StringJoiner all = new StringJoiner(" AND ").setEmptyValue("TRUE");
    for (int column : shape.keyIndexes()) {
      String form = "%1$s = %2$s";
      if (layout.typeOf(name(column)) == ColumnType.FLOAT64) {
        // To Oracle, NaN equals itself.
        form = "%1$s IS NOT DISTINCT FROM %2$s";
      } else if (range.hasNull(column)) {
        form = "(%1$s = %2$s OR (%1$s IS NULL AND %2$s IS NULL))";
      }
      all.add(form.formatted(left.apply(column), right.apply(column)));
    }
    return all.toString();
  }

  /** A condition on the table as {@code t}, which every row with one of the batch's keys meets. */
  String bounds() {
    StringJoiner all = new StringJoiner(" AND ");
    for (int column : shape.keyIndexes()) {
      if (isBounded(column)) {
        ColumnType type = shape.columns().get(column).type();
        KeyRange.Bounds bounds = range.bounds(column).orElseThrow();
        String between = between(target(column), type, bounds.least(), bounds.greatest());
        all.add(
            range.hasNull(column)
                ? "(" + between + " OR " + target(column) + " IS NULL)"
                : between);
      }
    }
    return all.add(partitions.apply("t")).toString();
  }

  /** Whether {@link #bounds} limits a column by the batch's keys. */
  boolean bounds(String column) {
    return IntStream.of(shape.keyIndexes())
        .anyMatch(i -> name(i).equalsIgnoreCase(column) && isBounded(i));
  }

  String target(int column) {
    return "t." + Sql.name(name(column));
  }

  static String between(String column, ColumnType type, String least, String greatest) {
    return "%s BETWEEN %s AND %s"
        .formatted(column, Sql.literal(type, least), Sql.literal(type, greatest));
  }

  private boolean isBounded(int column) {
    // The text of a job is open to people whom a policy tag keeps from the values.
    return range.bounds(column).isPresent()
        && layout.column(name(column)).filter(Layout.Column::tagged).isEmpty()
        && layout.typeOf(name(column)) == shape.columns().get(column).type();
  }

  private String name(int column) {
    return shape.columns().get(column).name();
  }
}
