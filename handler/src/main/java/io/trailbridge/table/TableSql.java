package io.trailbridge.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.TableOptions;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Shape;
import io.trailbridge.schema.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Statements and conditions that depend on how a table is laid out. */
public final class TableSql {
  private TableSql() {}

  /** A condition that is true of every row, and is enough where a partition filter is required. */
  public static String everyRow(Layout layout, String alias) {
    if (!layout.requiresPartitionFilter()) {
      return "TRUE";
    }
    String column = alias + "." + layout.partitionColumn().map(Sql::name).orElse("_PARTITIONTIME");
    return "(%1$s IS NULL OR %1$s IS NOT NULL)".formatted(column);
  }

  /** Sets a column in the rows where a condition holds. Both may refer to the row as {@code t}. */
  public static String update(Layout layout, String column, String value, String condition) {
    return "UPDATE %s AS t SET t.%s = %s WHERE %s AND %s"
        .formatted(
            Sql.table(layout.table()), Sql.name(column), value, condition, everyRow(layout, "t"));
  }

  /**
   * For a person to run: statements that give a column a name or type that it cannot get in place.
   */
  public static String rebuildWith(
      Layout layout, String column, String newName, ColumnType newType) {
    String changed =
        Sql.convert("t." + Sql.name(column), layout.typeOf(column), newType)
            + " AS "
            + Sql.name(newName);
    String columns =
        layout.columns().values().stream()
            .map(c -> c.name().equalsIgnoreCase(column) ? changed : "t." + Sql.name(c.name()))
            .collect(joining(", "));
    UnaryOperator<String> renamed = name -> name.equalsIgnoreCase(column) ? newName : name;
    Predicate<String> arranges =
        name -> !name.equalsIgnoreCase(column) || Types.canCluster(newType);
    boolean keepsPartitions =
        newType != ColumnType.STRING
            || layout.partitionColumn().filter(column::equalsIgnoreCase).isEmpty();
    return rebuild(
        layout,
        keepsPartitions ? partitionBy(layout, renamed) : "",
        layout.clusterBy().stream().filter(arranges).map(renamed).toList(),
        "SELECT "
            + columns
            + " FROM "
            + Sql.table(layout.table())
            + " AS t WHERE "
            + everyRow(layout, "t"));
  }

  /**
   * For a person to run: statements that keep one row per key. Where Oracle's handler wrote the
   * table, that is the latest, unless it marks a delete.
   */
  public static String deduplicate(Layout layout, Shape shape) {
    boolean marksDeletes = marksDeletes(layout, shape);
    String order =
        Stream.of(
                isBookkeeping("position", layout, shape) ? "t.`position` DESC" : "",
                marksDeletes ? "t.deleted" : "")
            .filter(term -> !term.isEmpty())
            .collect(joining(", "));
    String latest =
        "SELECT t.* FROM %s AS t WHERE %s QUALIFY ROW_NUMBER() OVER (PARTITION BY %s%s) = 1"
            .formatted(
                Sql.table(layout.table()),
                everyRow(layout, "t"),
                shape.keyNames().stream()
                    .map(name ->
                        layout.typeOf(name) == ColumnType.FLOAT64
                            ? "CAST(t." + Sql.name(name) + " AS STRING)"
                            : "t." + Sql.name(name))
                    .collect(joining(", ")),
                order.isEmpty() ? "" : " ORDER BY " + order);
    return rebuild(
        layout,
        partitionBy(layout, name -> name),
        layout.clusterBy(),
        marksDeletes && !shape.keepsDeletedRows()
            ? "SELECT * FROM (" + latest + ") AS t WHERE t.deleted IS NOT TRUE"
            : latest);
  }

  /** Whether a table has the flag with which Oracle's streaming handler marks a delete. */
  static boolean marksDeletes(Layout layout, Shape shape) {
    return isBookkeeping("deleted", layout, shape)
        && layout.column("deleted").map(Layout.Column::type).equals(Optional.of(ColumnType.BOOL));
  }

  private static boolean isBookkeeping(String name, Layout layout, Shape shape) {
    return layout.has(name)
        && shape.columns().stream()
            .noneMatch(column -> column.fromSource() && column.name().equalsIgnoreCase(name));
  }

  /** A table cannot be replaced by one that is arranged otherwise, hence three statements. */
  private static String rebuild(
      Layout layout, String partitionBy, List<String> clusterBy, String select) {
    TableRef table = layout.table();
    List<String> options = new ArrayList<>();
    if (!layout.labels().isEmpty()) {
      options.add(
          new TreeMap<>(layout.labels())
              .entrySet().stream()
                  .map(label ->
                      "("
                          + Sql.text(label.getKey())
                          + ", "
                          + Sql.text(requireNonNullElse(label.getValue(), ""))
                          + ")")
                  .collect(joining(", ", "labels = [", "]")));
    }
    if (layout.kmsKey() != null) {
      options.add("kms_key_name = " + Sql.text(layout.kmsKey()));
    }
    if (layout.requiresPartitionFilter() && !partitionBy.isEmpty()) {
      options.add("require_partition_filter = TRUE");
    }
    return """
    (copy any descriptions, policy tags and table permissions yourself):
      CREATE TABLE %1$s%2$s%3$s%4$s AS %5$s;
      DROP TABLE %6$s;
      ALTER TABLE %1$s RENAME TO %7$s;\
    """
        .formatted(
            Sql.table(table.sibling(table.table() + "_rebuilt")),
            partitionBy,
            clusterBy.isEmpty()
                ? ""
                : clusterBy.stream().map(Sql::name).collect(joining(", ", " CLUSTER BY ", "")),
            options.isEmpty() ? "" : " OPTIONS (" + String.join(", ", options) + ")",
            select,
            Sql.table(table),
            Sql.name(table.table()));
  }

  private static String partitionBy(Layout layout, UnaryOperator<String> renamed) {
    if (layout.partitioning() instanceof TableOptions.ByRange range) {
      return " PARTITION BY RANGE_BUCKET(%s, GENERATE_ARRAY(%s, %s, %s))"
          .formatted(
              Sql.name(renamed.apply(range.column())),
              range.start(),
              range.end(),
              range.interval());
    }
    if (layout.partitioning() instanceof TableOptions.ByTime time && time.column() != null) {
      ColumnType type = layout.typeOf(time.column());
      String column = Sql.name(renamed.apply(time.column()));
      return type == ColumnType.DATE && time.unit().equals("DAY")
          ? " PARTITION BY " + column
          : " PARTITION BY %s_TRUNC(%s, %s)".formatted(type, column, time.unit());
    }
    return "";
  }
}
