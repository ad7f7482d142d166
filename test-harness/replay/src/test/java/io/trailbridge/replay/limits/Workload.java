package io.trailbridge.replay.limits;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailPosition;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A trail of any length, made as it is read. Its tables, {@code LIMITS.T0} and up, have ID and
 * NOTE.
 */
record Workload(long operations, long perTransaction, LongFunction<Change> changes)
    implements Input {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final long PER_FILE = 1_000_000;
  private static final List<ColumnDefinition> COLUMNS =
      List.of(
          new ColumnDefinition("ID", 134, 3, 2, 18, 0, true),
          new ColumnDefinition("NOTE", 64, 0, 112, 4000, 0, false));

  /** One operation, with compressed images. */
  record Change(int table, Kind kind, List<Cell> before, List<Cell> after) {
    static Change insert(int table, long id, String note) {
      return new Change(table, Kind.INSERT, List.of(), image(id, new Cell.Text(note)));
    }

    static Change update(int table, long id, String note) {
      return new Change(
          table, Kind.UPDATE, image(id, Cell.Empty.ABSENT), image(id, new Cell.Text(note)));
    }

    static Change move(int table, long from, long to) {
      return new Change(
          table, Kind.UPDATE, image(from, Cell.Empty.ABSENT), image(to, Cell.Empty.ABSENT));
    }

    static Change delete(int table, long id) {
      return new Change(table, Kind.DELETE, image(id, Cell.Empty.ABSENT), List.of());
    }

    private static List<Cell> image(long id, Cell note) {
      return List.of(new Cell.Text(Long.toString(id)), note);
    }
  }

  @Override
  public Stream<TrailEvent> events() {
    Map<Integer, TableDefinition> tables = new HashMap<>();
    return LongStream.range(0, operations)
        .mapToObj(index -> {
          Change change = changes.apply(index);
          long transaction = index / perTransaction + 1;
          return new TrailEvent.RowChange(
              tables.computeIfAbsent(
                  change.table(),
                  n ->
                      new TableDefinition(
                          new QualifiedName("", "LIMITS", "T" + n), COLUMNS, false)),
              change.kind(),
              new TrailPosition(index / PER_FILE, 1_000 + index % PER_FILE * 100),
              new TrailEvent.Commit(
                  START.plusSeconds(transaction), Long.toString(transaction), "1.1." + transaction),
              (index + 1) % perTransaction == 0,
              change.before(),
              change.after(),
              Map.of());
        });
  }
}
