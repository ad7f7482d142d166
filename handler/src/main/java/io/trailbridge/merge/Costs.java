package io.trailbridge.merge;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Counts;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.schema.Names;
import io.trailbridge.state.Slot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The bytes billed for each table that the state table does not show yet. Safe for threads. */
final class Costs {
  private final Map<TableRef, Long> unrecorded = new ConcurrentHashMap<>();

  void add(TableRef table, long bytes) {
    unrecorded.merge(table, bytes, Long::sum);
  }

  /** Charges a statement to the mirror that it, or its history table, is about. */
  void attribute(String statement, long bytes, List<TableRef> tables) {
    tables.stream()
        .filter(table ->
            statement.contains(Sql.table(table))
                || statement.contains(Sql.table(Names.history(table))))
        .findFirst()
        .ifPresent(table -> add(table, bytes));
  }

  Slot.TableProgress addTo(TableRef table, Slot.TableProgress progress) {
    Counts billed = new Counts();
    billed.add(Counts.Counter.BYTES_BILLED, unrecorded.getOrDefault(table, 0L));
    return progress.advanced(Position.START, progress.time(), billed);
  }

  void recorded(TableRef table) {
    unrecorded.remove(table);
  }
}
