package io.trailbridge.merge;

import com.google.cloud.bigquery.FieldValueList;
import io.trailbridge.bigquery.Jobs;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.TableOptions;
import io.trailbridge.fold.Keys;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.Part;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Asks a mirror about a batch's keys, reading only the columns needed. The answers still hold when
 * the batch commits, since nobody else writes the mirror and the commit is fenced.
 */
final class Lookups {
  private static final int WORD_BITS = 62;

  /** Keeps the SQL short, however many partitions a batch touches. */
  private static final int MAX_RANGES = 32;

  private final Jobs jobs;
  private final Shape shape;
  private final Layout layout;
  private final Costs costs;

  /** The values found in one partition. */
  private record Span(long partition, String least, String greatest) {}

  Lookups(Jobs jobs, Shape shape, Layout layout, Costs costs) {
    this.jobs = jobs;
    this.shape = shape;
    this.layout = layout;
    this.costs = costs;
  }

  /**
   * Finds how many rows the mirror has under each key. The answer comes as bitmaps, to stay small.
   */
  void countRows(Part staged, Keys keys) {
    KeyMatch match = new KeyMatch(shape, layout, keys.range());
    String sql =
        """
        SELECT f.copies, DIV(f.entry, %1$s) AS word, BIT_OR(1 << MOD(f.entry, %1$s)) AS bits
        FROM (SELECT s.entry, COUNT(*) AS copies FROM %2$s AS t JOIN %3$s AS s ON %4$s WHERE %5$s GROUP BY s.entry) AS f
        GROUP BY 1, 2\
        """
            .formatted(
                WORD_BITS,
                Sql.table(shape.table()),
                staged.select(layout),
                match.on(),
                MirrorSql.alive(shape));
    keys.assumeEmpty();
    query(
        sql,
        row -> {
          long first = row.get(1).getLongValue() * WORD_BITS;
          BitSet.valueOf(new long[] {row.get(2).getLongValue()}).stream()
              .forEach(bit -> keys.setRowsBefore((int) first + bit, row.get(0).getLongValue()));
        });
  }

  /**
   * Limits a match to the partitions that have the staged keys now. A row's new values cannot tell
   * that: one that moves would be missed where it is, and so be doubled.
   */
  KeyMatch narrowToPartitions(Part staged, KeyMatch match) {
    Optional<String> partitionColumn =
        layout.partitionColumn().filter(column -> !match.bounds(column));
    if (partitionColumn.isEmpty()) {
      return match;
    }
    String column = Sql.name(partitionColumn.get());
    ColumnType type = layout.typeOf(partitionColumn.get());
    String partition =
        layout.partitioning() instanceof TableOptions.ByRange range
            ? "DIV(t.%s, %s)".formatted(column, range.interval())
            : "UNIX_DATE(CAST(t.%s AS DATE))".formatted(column);
    String sql =
        "SELECT %1$s AS part, CAST(MIN(t.%2$s) AS STRING) AS low, CAST(MAX(t.%2$s) AS STRING) AS high FROM %3$s AS t JOIN %4$s AS s ON %5$s GROUP BY 1"
            .formatted(
                partition, column, Sql.table(shape.table()), staged.select(layout), match.on());
    List<Span> spans = new ArrayList<>();
    List<FieldValueList> nulls = new ArrayList<>();
    query(
        sql,
        row -> {
          if (row.get(0).isNull()) {
            nulls.add(row);
          } else {
            spans.add(
                new Span(
                    row.get(0).getLongValue(),
                    row.get(1).getStringValue(),
                    row.get(2).getStringValue()));
          }
        });
    List<Span> ranges = join(spans);
    return match.within(alias -> {
      String value = alias + "." + column;
      StringJoiner any = new StringJoiner(" OR ", "(", ")");
      ranges.forEach(range -> any.add(KeyMatch.between(value, type, range.least, range.greatest)));
      return (nulls.isEmpty() && !ranges.isEmpty() ? any : any.add(value + " IS NULL")).toString();
    });
  }

  /** Joins neighbours, and then those across all but the widest gaps. */
  private static List<Span> join(List<Span> spans) {
    spans.sort(Comparator.comparingLong(Span::partition));
    Set<Integer> starts =
        IntStream.range(1, spans.size())
            .filter(i -> gap(spans, i) > 1)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -gap(spans, i)))
            .limit(MAX_RANGES - 1)
            .collect(Collectors.toSet());
    List<Span> joined = new ArrayList<>();
    for (int i = 0; i < spans.size(); i++) {
      Span first = i == 0 || starts.contains(i) ? spans.get(i) : joined.remove(joined.size() - 1);
      joined.add(new Span(first.partition, first.least, spans.get(i).greatest));
    }
    return joined;
  }

  private static double gap(List<Span> spans, int index) {
    return (double) spans.get(index).partition - spans.get(index - 1).partition;
  }

  private void query(String sql, Consumer<FieldValueList> reader) {
    costs.add(
        shape.table(), jobs.query("look up keys in " + shape.table(), shape.table(), sql, reader));
  }
}
