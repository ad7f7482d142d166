package io.trailbridge.merge;

import static java.util.stream.Collectors.joining;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.TableRef;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.Part;
import io.trailbridge.stage.StagedColumns;
import io.trailbridge.table.TableSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements for a mirror with a key. Staged rows carry a bit for each absent column, so the
 * SQL depends on the table's columns and not on which of them a batch leaves out.
 */
final class MirrorSql {
  /** Begins the error by which BigQuery says that a fold trusted in the wrong thing. */
  static final String MISTAKEN = "trailbridge: mistaken: ";

  static final int REMOVE = FoldedRow.Action.REMOVE.code();
  static final int PATCH = FoldedRow.Action.PATCH.code();
  static final int DERIVE = FoldedRow.Action.DERIVE.code();

  private final Shape shape;
  private final Layout layout;
  private final KeyMatch match;
  private final TableMerge.Care care;
  private final List<String> others;

  MirrorSql(Shape shape, Layout layout, KeyMatch match, TableMerge.Care care) {
    this.shape = shape;
    this.layout = layout;
    this.match = match;
    this.care = care;
    this.others =
        otherColumns(shape, layout)
            .filter(column -> !column.hasDefault())
            .map(Layout.Column::name)
            .toList();
  }

  static String keyExists(TableRef table) {
    return MISTAKEN + "an inserted key is in " + table + " already";
  }

  /**
   * The table's columns that no change names: dropped ones and users' own. They follow their rows.
   */
  static Stream<Layout.Column> otherColumns(Shape shape, Layout layout) {
    Set<String> written = columnNames(shape).map(Names::folded).collect(Collectors.toSet());
    return layout.columns().values().stream()
        .filter(column -> !written.contains(Names.folded(column.name())));
  }

  /** An expression that fails the transaction where a condition is false, in a trusting attempt. */
  static String checked(String condition, String value, TableMerge.Care care) {
    return care == TableMerge.Care.TRUST
        ? "IF(%s, %s, ERROR(%s))"
            .formatted(condition, value, Sql.text(MISTAKEN + "an updated row is missing"))
        : value;
  }

  /** The condition that a row of the table as {@code t} is not a deleted one that is kept. */
  static String alive(Shape shape) {
    return shape.keepsDeletedRows()
        ? "t." + Sql.name(shape.nameOf(OwnColumn.DELETED)) + " IS NOT TRUE"
        : "TRUE";
  }

  static String truncate(Shape shape, Layout layout) {
    if (shape.keepsDeletedRows()) {
      return TableSql.update(layout, shape.nameOf(OwnColumn.DELETED), "TRUE", alive(shape));
    }
    return layout.requiresPartitionFilter()
        ? "DELETE FROM %s AS t WHERE %s"
            .formatted(Sql.table(shape.table()), TableSql.everyRow(layout, "t"))
        : "TRUNCATE TABLE " + Sql.table(shape.table());
  }

  /** Adds every staged row, and reads nothing of the table. */
  static String insert(Part staged, Shape shape, Layout layout) {
    return "INSERT INTO %s (%s)\nSELECT %s FROM %s AS s"
        .formatted(
            Sql.table(shape.table()),
            list(columnNames(shape).map(Sql::name)),
            list(values(shape)),
            staged.select(layout));
  }

  /** Inserts rows that are expected to be new. BigQuery bills that for the key columns alone. */
  List<String> insertNew(Part staged) {
    String merge =
        "MERGE %s AS t\nUSING %s AS s\nON %s\nWHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)"
            .formatted(
                Sql.table(shape.table()),
                staged.select(layout),
                match.on(),
                list(columnNames(shape).map(Sql::name)),
                list(values(shape)));
    return List.of(
        merge,
        "ASSERT @@row_count = " + staged.rows() + " AS " + Sql.text(keyExists(shape.table())));
  }

  String merge(Part staged) {
    List<String> names =
        columnNames(shape).map(Sql::name).collect(Collectors.toCollection(ArrayList::new));
    List<String> values = values(shape).collect(Collectors.toCollection(ArrayList::new));
    values.set(0, checked("s.whole OR s.op != " + PATCH, values.get(0), care));
    List<String> assignments = new ArrayList<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      if (!shape.columns().get(i).key() || shape.keyIndexes().length == shape.columns().size()) {
        assignments.add(
            "%1$s = IF(%2$s, s.%3$s, %1$s)"
                .formatted(
                    match.target(i), StagedColumns.isPresent("s", i), StagedColumns.value(i)));
      }
    }
    for (int i = 0; i < others.size(); i++) {
      String column = Sql.name(others.get(i));
      String derived = staged.derives() ? "s.x" + i : "NULL";
      assignments.add("t.%1$s = IF(s.op = %2$s, t.%1$s, %3$s)".formatted(column, PATCH, derived));
      if (staged.derives()) {
        names.add(column);
        values.add(derived);
      }
    }

    String clauses =
        """
        WHEN MATCHED AND s.op = %1$s THEN DELETE
        WHEN MATCHED THEN UPDATE SET %2$s
        WHEN NOT MATCHED AND s.op != %1$s THEN INSERT (%3$s) VALUES (%4$s)\
        """;
    if (shape.keepsDeletedRows()) {
      // Deleting a row that is unknown, or deleted already, does nothing.
      String needsRow = "s.op = " + PATCH + " AND NOT s.whole";
      assignments.add(
          "t.%s = %s"
              .formatted(
                  Sql.name(shape.nameOf(OwnColumn.DELETED)),
                  checked(alive(shape) + " OR NOT (" + needsRow + ")", "s.gone", care)));
      clauses =
          """
          WHEN MATCHED AND (%6$s OR NOT (%5$s AND s.gone)) THEN UPDATE SET %2$s
          WHEN NOT MATCHED AND NOT (%5$s AND s.gone) THEN INSERT (%3$s) VALUES (%4$s)\
          """
              .replace("%5$s", needsRow);
    }
    return "MERGE %s AS t\nUSING %s AS s\nON %s\n%s"
        .formatted(
            Sql.table(shape.table()),
            derived(staged),
            match.on(),
            clauses.formatted(
                REMOVE,
                list(assignments.stream()),
                list(names.stream()),
                list(values.stream()),
                "",
                alive(shape)));
  }

  /**
   * The staged rows, with those that have an origin completed from it. The subquery sees the mirror
   * as it was before the statement, so swaps and chains come out right.
   */
  String derived(Part staged) {
    if (!staged.derives()) {
      return staged.select(layout);
    }
    List<String> old = new ArrayList<>(List.of("TRUE AS found"));
    List<String> columns =
        new ArrayList<>(List.of("s.op", "s.whole", "s.gone", "s.since", "s.until"));
    StagedColumns.masks(shape)
        .forEach(mask -> columns.add("IF(s.op = %s, 0, s.%2$s) AS %2$s".formatted(DERIVE, mask)));
    for (int i = 0; i < shape.columns().size(); i++) {
      String value = StagedColumns.value(i);
      old.add(match.target(i) + " AS " + value);
      columns.add(
          "IF(%s, s.%2$s, o.%2$s) AS %2$s".formatted(StagedColumns.isPresent("s", i), value));
    }
    for (int i = 0; i < others.size(); i++) {
      old.add("t." + Sql.name(others.get(i)) + " AS x" + i);
      columns.add("o.x" + i);
    }
    return """
    (SELECT %s
      FROM %s AS s
      LEFT JOIN (SELECT %s FROM %s AS t WHERE %s AND %s) AS o ON s.op = %s AND %s
      WHERE %s)\
    """
        .formatted(
            list(columns.stream()),
            staged.select(layout),
            list(old.stream()),
            Sql.table(shape.table()),
            match.bounds(),
            alive(shape),
            DERIVE,
            match.equal(
                column -> "o." + StagedColumns.value(column),
                column -> "s." + StagedColumns.origin(column)),
            checked("s.op != " + DERIVE + " OR s.whole OR o.found IS NOT NULL", "TRUE", care));
  }

  static String list(Stream<String> items) {
    return items.collect(joining(", "));
  }

  /** The columns that a staged row gives, in the order of {@link #values}. */
  static Stream<String> columnNames(Shape shape) {
    return Stream.concat(
        shape.columns().stream().map(Shape.Column::name),
        Stream.ofNullable(shape.own().get(OwnColumn.DELETED)));
  }

  static Stream<String> values(Shape shape) {
    return Stream.concat(
        IntStream.range(0, shape.columns().size())
            .mapToObj(column -> "s." + StagedColumns.value(column)),
        shape.keepsDeletedRows() ? Stream.of("s.gone") : Stream.empty());
  }
}
