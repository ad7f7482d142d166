package io.trailbridge.replay.recovery;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Ddl;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.Rollback;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.scenario.MirrorCheck;
import io.trailbridge.replay.scenario.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Queries the tables as an analyst would, and holds them against what the source has been. It
 * shares no code with the handler, and never accepts a state earlier than one that it has seen.
 */
final class Reader {
  private static final String HISTORY = "CARS_history";

  /** The source's rows after one commit, sorted, each led by its table's name. */
  private record Snapshot(Instant time, List<String> rows) {}

  private final Mode mode;
  private final Trail trail;
  private final LocalBigQuery bigQuery;
  private final List<Snapshot> snapshots = new ArrayList<>();
  private final List<String> auditRows = new ArrayList<>();
  private int seen;

  Reader(Mode mode, Trail trail, LocalBigQuery bigQuery) {
    this.mode = mode;
    this.trail = trail;
    this.bigQuery = bigQuery;
    List<String> rows = new ArrayList<>();
    List<RowChange> open = new ArrayList<>();
    snapshots.add(new Snapshot(Instant.EPOCH, List.of()));
    for (TrailEvent event : trail.full()) {
      switch (event) {
        case Rollback _ -> open.clear();
        case Ddl ddl -> {
          // A dropped table's mirror keeps its rows until the table is created again.
          if (ddl.text().startsWith("CREATE")) {
            rows.removeIf(row -> row.startsWith(ddl.object().table()));
            snapshots.add(new Snapshot(snapshots.getLast().time, rows.stream().sorted().toList()));
          }
        }
        case RowChange change -> {
          open.add(change);
          if (change.last()) {
            open.forEach(committed -> apply(committed, rows));
            open.forEach(this::log);
            open.clear();
            snapshots.add(new Snapshot(change.commit().time(), rows.stream().sorted().toList()));
          }
        }
      }
    }
  }

  /** Mirrors agree with one source commit; an audit table is the start of its changes. */
  void checkNow() {
    if (mode == Mode.AUDIT) {
      List<String> found = readAudit();
      for (String table : Trail.TABLES) {
        List<String> rows = only(table, found);
        assertThat(rows).isEqualTo(only(table, auditRows).stream().limit(rows.size()).toList());
      }
      return;
    }
    List<String> found =
        read(
            Stream.concat(Trail.TABLES.stream(), Stream.of(HISTORY)),
            table ->
                table.equals(HISTORY)
                    ? "SELECT 'current', ID, A, B FROM SHOP." + table + " WHERE _is_current"
                    : "SELECT '%1$s', ID, A, B FROM SHOP.%1$s".formatted(table));
    List<String> mirrors = found.stream().filter(row -> !row.startsWith("current")).toList();
    assertThat(only("current", found)).as("current versions").isEqualTo(only("CARS", found));
    seen =
        IntStream.range(seen, snapshots.size())
            .filter(i -> snapshots.get(i).rows.equals(mirrors))
            .findFirst()
            .orElseThrow(() ->
                new AssertionError("No source commit from number " + seen + " on has " + mirrors));
  }

  /** Every change is in its table, once. */
  void checkComplete() {
    if (mode == Mode.AUDIT) {
      assertThat(readAudit()).isEqualTo(auditRows.stream().sorted().toList());
      return;
    }
    assertThat(
            new MirrorCheck(Warehouse.of(bigQuery), schema -> schema)
                .differences(trail.finalTables()))
        .isEmpty();
    List<List<String>> versions =
        exists(HISTORY)
            ? bigQuery.rows("SELECT ID, A, B, _valid_from, _valid_to FROM SHOP." + HISTORY)
            : List.of();
    for (Snapshot snapshot : snapshots) {
      assertThat(
              versions.stream()
                  .filter(row -> !Instant.parse(row.get(3)).isAfter(snapshot.time))
                  .filter(
                      row -> row.get(4) == null || Instant.parse(row.get(4)).isAfter(snapshot.time))
                  .map(row -> String.join(" ", row.subList(0, 3))))
          .as("the history as of %s", snapshot.time)
          .containsExactlyInAnyOrderElementsOf(only("CARS", snapshot.rows));
    }
  }

  private List<String> readAudit() {
    return read(
        Trail.TABLES.stream(),
        table ->
            "SELECT '%1$s', position, SUBSTR(_sequence, -1), optype, ID FROM SHOP.%1$s"
                .formatted(table));
  }

  /** One query, and so one moment. */
  private List<String> read(Stream<String> tables, UnaryOperator<String> select) {
    String sql = tables.filter(this::exists).map(select).collect(joining(" UNION ALL "));
    return sql.isEmpty()
        ? List.of()
        : bigQuery.rows(sql).stream().map(row -> String.join(" ", row)).sorted().toList();
  }

  private boolean exists(String table) {
    return bigQuery.tables().contains("local.SHOP." + table);
  }

  private static List<String> only(String table, List<String> rows) {
    return rows.stream()
        .filter(row -> row.startsWith(table))
        .map(row -> row.substring(table.length() + 1))
        .toList();
  }

  private static void apply(RowChange change, List<String> rows) {
    String table = change.table().name().table();
    if (change.kind() == Kind.TRUNCATE) {
      rows.removeIf(row -> row.startsWith(table));
    }
    if (!change.before().isEmpty()) {
      assertThat(rows.remove(table + " " + values(change.before(), 3))).isTrue();
    }
    if (!change.after().isEmpty()) {
      rows.add(table + " " + values(change.after(), 3));
    }
  }

  private void log(RowChange change) {
    String place = change.table().name().table() + " " + change.position();
    String before = values(change.before(), 1);
    String after = values(change.after(), 1);
    auditRows.addAll(
        switch (change.kind()) {
          case INSERT -> List.of(place + " 0 I " + after);
          case DELETE -> List.of(place + " 0 D " + before);
          case TRUNCATE -> List.of(place + " 0 T null");
          case UPDATE ->
              before.equals(after) || change.table().pseudoKey()
                  ? List.of(place + " 0 U " + after)
                  : List.of(place + " 0 D " + before, place + " 1 I " + after);
        });
  }

  private static String values(List<Cell> image, int columns) {
    return image.stream()
        .limit(columns)
        .map(cell -> cell instanceof Cell.Text(String text) ? text : "null")
        .collect(joining(" "));
  }
}
