package io.trailbridge.replay.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.scenario.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares audit tables, as the default settings write them, with a trail's committed operations.
 */
public final class AuditCheck {
  private static final List<ColumnDefinition> META =
      Stream.of("n", "optype", "_missing")
          .map(name -> new ColumnDefinition(name, 64, 0, 1, 99, 0, false))
          .toList();

  private final Warehouse warehouse;
  private final Map<QualifiedName, Integer> written = new HashMap<>();

  private AuditCheck(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Each operation must be there once, in order, with its values and its absent columns named. */
  public static void assertLogs(Input trail, Warehouse warehouse) {
    AuditCheck check = new AuditCheck(warehouse);
    Map<QualifiedName, List<RowChange>> runs = new LinkedHashMap<>();
    for (RowChange change : committed(trail)) {
      List<RowChange> run = runs.computeIfAbsent(change.table().name(), _ -> new ArrayList<>());
      if (!run.isEmpty() && !run.getFirst().table().equals(change.table())) {
        check.assertNext(run);
        run.clear();
      }
      run.add(change);
    }
    runs.values().forEach(check::assertNext);
    check.written.forEach((table, count) ->
        assertThat(
                warehouse
                    .query("SELECT COUNT(*), COUNT(DISTINCT _sequence) FROM " + table)
                    .orElseThrow()
                    .values())
            .containsExactly(List.of(count.toString(), count.toString())));
  }

  private static List<RowChange> committed(Input trail) {
    List<RowChange> changes = new ArrayList<>();
    try (Stream<TrailEvent> events = trail.events()) {
      events.forEach(event -> {
        if (event instanceof RowChange change) {
          changes.add(change);
        }
        while (event instanceof TrailEvent.Rollback
            && !changes.isEmpty()
            && !changes.getLast().last()) {
          changes.removeLast();
        }
      });
    }
    return changes;
  }

  /** The table's next rows, from operations under one definition. */
  private void assertNext(List<RowChange> run) {
    TableDefinition table = run.getFirst().table();
    int earlier = written.getOrDefault(table.name(), 0);
    List<List<Cell>> rows = new ArrayList<>();
    for (RowChange change : run) {
      if (changesKey(change)) {
        rows.add(row(table, "D", change.before(), List.of()));
        rows.add(row(table, "I", change.after(), change.before()));
      } else {
        rows.add(row(table, change.kind().name().substring(0, 1), change.after(), change.before()));
      }
    }
    for (int i = 0; i < rows.size(); i++) {
      rows.get(i).addFirst(new Cell.Text(Integer.toString(earlier + i + 1)));
    }
    written.put(table.name(), earlier + rows.size());
    new Expected(table, Stream.concat(META.stream(), table.columns().stream()).toList(), rows)
        .assertIs(
            warehouse,
            "SELECT * FROM (SELECT ROW_NUMBER() OVER (ORDER BY _sequence) AS n, t.* FROM %s AS t) WHERE n BETWEEN %s AND %s"
                .formatted(table.name(), earlier + 1, earlier + rows.size()));
  }

  private static boolean changesKey(RowChange change) {
    List<ColumnDefinition> columns = change.table().columns();
    return change.kind() == TrailEvent.Kind.UPDATE
        && !change.table().pseudoKey()
        && IntStream.range(0, columns.size())
            .anyMatch(
                i -> columns.get(i).key() && !change.before().get(i).equals(change.after().get(i)));
  }

  private static List<Cell> row(
      TableDefinition table, String letter, List<Cell> first, List<Cell> second) {
    List<Cell> cells = new ArrayList<>();
    StringJoiner missing = new StringJoiner(",");
    for (int i = 0; i < table.columns().size(); i++) {
      Cell cell = first.isEmpty() ? Cell.Empty.ABSENT : first.get(i);
      cells.add(cell == Cell.Empty.ABSENT && !second.isEmpty() ? second.get(i) : cell);
      if (cells.getLast() == Cell.Empty.ABSENT && !letter.equals("T")) {
        missing.add(table.columns().get(i).name());
      }
    }
    cells.addFirst(missing.length() == 0 ? Cell.Empty.NULL : new Cell.Text(missing.toString()));
    cells.addFirst(new Cell.Text(letter));
    return cells;
  }
}
