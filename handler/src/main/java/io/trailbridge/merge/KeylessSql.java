package io.trailbridge.merge;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.Part;
import io.trailbridge.stage.StagedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The MERGE for a mirror without a key. SQL cannot delete one of three equal rows, so it deletes
 * all three, numbers them, and puts back those that no change took.
 */
final class KeylessSql {
  private final Shape shape;
  private final Layout layout;
  private final KeyMatch match;
  private final TableMerge.Care care;

  KeylessSql(Shape shape, Layout layout, KeyMatch match, TableMerge.Care care) {
    this.shape = shape;
    this.layout = layout;
    this.match = match;
    this.care = care;
  }

  String merge(Part staged) {
    List<String> names =
        MirrorSql.columnNames(shape)
            .map(Sql::name)
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> values = MirrorSql.values(shape).collect(Collectors.toCollection(ArrayList::new));
    List<String> old = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    List<String> removed = new ArrayList<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      String value = StagedColumns.value(i);
      old.add(match.target(i) + " AS " + value);
      kept.add("IF(%s, s.%2$s, o.%2$s) AS %2$s".formatted(StagedColumns.isPresent("s", i), value));
      removed.add("s." + value);
    }
    List<Layout.Column> others = MirrorSql.otherColumns(shape, layout).toList();
    for (int i = 0; i < others.size(); i++) {
      Layout.Column other = others.get(i);
      names.add(Sql.name(other.name()));
      values.add("s.x" + i);
      old.add("t." + Sql.name(other.name()) + " AS x" + i);
      kept.add("o.x" + i);
      removed.add("NULL");
    }
    String wanted = "s.whole OR o.entry IS NOT NULL";
    return """
    MERGE %1$s AS t
    USING (
      WITH staged AS %2$s,
      old AS (
        SELECT s.entry, s.copy_number AS taken, ROW_NUMBER() OVER (PARTITION BY s.entry) AS copy_number, %3$s
        FROM %1$s AS t JOIN (SELECT * FROM staged WHERE op = %4$s) AS s ON %5$s WHERE %6$s)
      SELECT FALSE AS removes, COALESCE(s.gone, FALSE) AS gone, %7$s
      FROM (SELECT * FROM staged WHERE op != %4$s) AS s
      FULL JOIN old AS o ON s.entry = o.entry AND s.copy_number = o.copy_number
      WHERE IF(s.op IS NULL, o.copy_number > o.taken, IF(s.gone, %8$s, %9$s))
      UNION ALL
      SELECT TRUE, FALSE, %10$s FROM staged AS s WHERE s.op = %4$s) AS s
    ON s.removes AND %5$s AND %6$s
    WHEN MATCHED THEN DELETE
    WHEN NOT MATCHED AND NOT s.removes THEN INSERT (%11$s) VALUES (%12$s)\
    """
        .formatted(
            Sql.table(shape.table()),
            staged.select(layout),
            String.join(", ", old),
            MirrorSql.REMOVE,
            match.on(),
            MirrorSql.alive(shape),
            String.join(", ", kept),
            wanted,
            MirrorSql.checked(wanted, "TRUE", care),
            String.join(", ", removed),
            String.join(", ", names),
            String.join(", ", values));
  }
}
