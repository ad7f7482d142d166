package io.trailbridge.merge;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.config.ColumnType;
import io.trailbridge.fold.KeyRange;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.table.TableSql;
import io.trailbridge.value.Values;
import java.util.List;
import java.util.stream.Stream;

/** The statements for a mirror's history table, where each version ends as the next one begins. */
final class HistorySql {
  private final Shape shape;
  private final Layout layout;
  private final String table;
  private final String validFrom;
  private final String validTo;
  private final String isCurrent;

  HistorySql(Shape shape, Layout layout) {
    this.shape = shape;
    this.layout = layout;
    this.table = Sql.table(layout.table());
    this.validFrom = Sql.name(shape.nameOf(OwnColumn.VALID_FROM));
    this.validTo = Sql.name(shape.nameOf(OwnColumn.VALID_TO));
    this.isCurrent = Sql.name(shape.nameOf(OwnColumn.IS_CURRENT));
  }

  /** Ends the versions that a batch supersedes, and adds its own. */
  String merge(String versions, KeyRange range) {
    return """
    MERGE %1$s AS t
    USING %2$s AS s
    ON s.op = %3$s AND t.%4$s AND %5$s
    WHEN MATCHED THEN UPDATE SET t.%6$s = s.until, t.%4$s = FALSE
    WHEN NOT MATCHED AND s.op != %3$s THEN INSERT (%7$s) VALUES (%8$s, s.since, s.until, s.until IS NULL)\
    """
        .formatted(
            table,
            versions,
            MirrorSql.REMOVE,
            isCurrent,
            new KeyMatch(shape, layout, range).on(),
            validTo,
            allColumns(),
            MirrorSql.list(MirrorSql.values(shape).limit(shape.columns().size())));
  }

  String endAll(long clock) {
    return "UPDATE %1$s AS t SET t.%2$s = %3$s, t.%4$s = FALSE WHERE t.%4$s AND %5$s"
        .formatted(table, validTo, time(clock), isCurrent, TableSql.everyRow(layout, "t"));
  }

  /** Makes the mirror's rows the current versions, from a time that no version is later than. */
  List<String> seed(Layout mirror, long clock) {
    return List.of(
        "DELETE FROM %s AS t WHERE t.%s AND t.%s = %s AND %s"
            .formatted(table, isCurrent, validFrom, time(clock), TableSql.everyRow(layout, "t")),
        endAll(clock),
        "INSERT INTO %s (%s)\nSELECT %s, %s, NULL, TRUE FROM %s AS t WHERE %s AND %s"
            .formatted(
                table,
                allColumns(),
                MirrorSql.list(
                    shape.columns().stream().map(column -> "t." + Sql.name(column.name()))),
                time(clock),
                Sql.table(mirror.table()),
                MirrorSql.alive(shape),
                TableSql.everyRow(mirror, "t")));
  }

  /** The latest time in the table, in microseconds. */
  String latestTime() {
    return "SELECT COALESCE(UNIX_MICROS(MAX(COALESCE(t.%s, t.%s))), 0) AS latest FROM %s AS t WHERE %s"
        .formatted(validTo, validFrom, table, TableSql.everyRow(layout, "t"));
  }

  private String allColumns() {
    return MirrorSql.list(
        Stream.concat(
            shape.columns().stream().map(column -> Sql.name(column.name())),
            Stream.of(validFrom, validTo, isCurrent)));
  }

  private static String time(long clock) {
    return Sql.literal(ColumnType.TIMESTAMP, Values.timestampText(clock));
  }
}
