package io.trailbridge.localbq.engine;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.Switches;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.translate.Filter;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that on-demand pricing bills for a statement. It keeps an upper bound on each table's
 * size, so that a table under the minimum charge is never measured.
 */
public final class Billing {
  static final long MEBIBYTE = 1 << 20;
  private static final long MINIMUM = 10 * MEBIBYTE;

  /** Google does not publish the size of a clustered table's blocks. This is a cautious guess. */
  private static final long BLOCK = 32 * MEBIBYTE;

  private final Database database;
  private final ModelClock clock;
  private final Supplier<Switches> switches;
  private final Map<Long, Long> bounds = new HashMap<>();

  Billing(Database database, ModelClock clock, Supplier<Switches> switches) {
    this.database = database;
    this.clock = clock;
    this.switches = switches;
  }

  /** Saves measuring a table that has just been created. */
  public void created(Table table) {
    bounds.put(table.number(), 0L);
  }

  void grew(Table table, long bytes) {
    bounds.computeIfPresent(table.number(), (_, bound) -> bound + bytes);
  }

  /** Forgets a table's bound, after a change whose growth is unknown. */
  void reshaped(Table table) {
    bounds.remove(table.number());
  }

  /** The exact logical size. */
  public long size(Table table) {
    if (database.number("SELECT count(*) FROM " + Layout.table(table)) == 0) {
      return 0;
    }
    long size =
        database.number(
            "SELECT sum(%s) FROM %s"
                .formatted(width(Layout.plainFields(table)), Layout.table(table)));
    for (Field record : table.records()) {
      size +=
          database.number(
              "SELECT sum(%s) FROM %s"
                  .formatted(width(List.of(record)), Layout.sideTable(table, record)));
    }
    return size;
  }

  /** The bill by table. The rewritten scan counts at full width, and no table more than whole. */
  Map<TableId, Long> bill(List<Scan> scans, @Nullable Scan rewritten) {
    Map<TableId, Long> bill = new LinkedHashMap<>();
    for (Scan scan : scans) {
      Table table = scan.table();
      long bound = bounds.computeIfAbsent(table.number(), _ -> size(table));
      long bytes =
          bound <= MINIMUM
              ? 0
              : scan.equals(rewritten) ? scanned(scan, table.fields()) : read(scan);
      bill.merge(
          table.id(),
          bytes,
          (one, other) ->
              one + other <= MINIMUM ? one + other : Math.min(one + other, size(table)));
    }
    bill.replaceAll((_, bytes) -> Math.max(MINIMUM, Math.ceilDiv(bytes, MEBIBYTE) * MEBIBYTE));
    return bill;
  }

  /** SQL for an upper bound on the bytes of a row, which is much cheaper to plan than its width. */
  static String mostWidth(List<Field> fields) {

    long fixed =
        fields.stream().mapToLong(field -> Math.max(2, Layout.fixedSize(field.kind()))).sum();
    String varying =
        fields.stream()
            .filter(field -> Layout.fixedSize(field.kind()) == 0)
            .map(field -> ", CAST(" + Layout.column(field) + " AS VARCHAR)")
            .collect(joining());
    return "%s + strlen(concat(''%s)) + %s"
        .formatted(
            fixed,
            varying,
            width(fields.stream().filter(field -> field.kind() == Kind.ARRAY).toList()));
  }

  /** SQL for the bytes of these columns in one row. */
  private static String width(List<Field> fields) {
    return Layout.total(
        fields.stream().map(field -> Layout.size(field.type(), Layout.column(field))).toList());
  }

  private long read(Scan scan) {
    Table table = scan.table();
    List<Field> columns = new ArrayList<>();
    Map<Integer, List<String>> leaves = new HashMap<>();
    for (Scan.Read read : scan.reads()) {
      Field field = table.fields().get(read.column());
      if (read.leaf() < 0) {
        columns.add(field);
      } else {
        String leaf =
            Layout.size(
                field.fields().get(read.leaf()).type(),
                Layout.member(Layout.column(field), read.leaf()));
        leaves.computeIfAbsent(read.column(), _ -> new ArrayList<>()).add(leaf);
      }
    }
    long bytes = columns.isEmpty() ? 0 : scanned(scan, columns);
    for (Map.Entry<Integer, List<String>> record : leaves.entrySet()) {
      bytes +=
          database.number(
              "SELECT sum(%s) FROM %s"
                  .formatted(
                      Layout.total(record.getValue()),
                      Layout.sideTable(table, table.fields().get(record.getKey()))));
    }
    return bytes;
  }

  /**
   * The bytes of some columns in the partitions that are not pruned. With a filter on the leading
   * cluster column, a partition gives only its matching rows and a block for each range of them.
   */
  private long scanned(Scan scan, List<Field> columns) {
    Table table = scan.table();
    Field leading =
        table.clustering().isEmpty() || switches.get().isOn(Switch.NO_CLUSTER_PRUNING)
            ? null
            : table.clustering().getFirst();
    Filter blocks = leading == null ? Filter.Any.ROW : scan.filterOn(leading);
    String key = leading == null ? "0" : Layout.column(leading);
    return database.number(
        """
        SELECT CAST(sum(least(wanted, matching + %s * (wanted / greatest(whole, 1)))) AS BIGINT)
        FROM (
          SELECT part, min(k) AS low, max(k) AS high, bool_or(k IS NULL) AS has_null, sum(bytes) AS wanted,
            sum(width) AS whole, sum(CASE WHEN %s THEN bytes ELSE 0 END) AS matching
          FROM (SELECT %s AS part, %s AS k, %s AS bytes, %s AS width FROM %s)
          WHERE %s GROUP BY part)
        WHERE %s
        """
            .formatted(
                BLOCK * blocks.ranges(),
                blocks.admits("k", "k", "k IS NULL"),
                Layout.partitionStart(table, clock.instant()),
                key,
                width(columns),
                blocks instanceof Filter.Any ? "0" : width(Layout.plainFields(table)),
                Layout.table(table),
                scan.partitionFilter()
                    .admits("part", Layout.partitionEnd(table, "part"), "part IS NULL"),
                blocks.admits("low", "high", "has_null")));
  }
}
