package io.trailbridge.merge;

import com.google.cloud.bigquery.Job;
import io.trailbridge.bigquery.Jobs;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Counts;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.schema.Names;
import io.trailbridge.state.Slot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bytes billed for each table that the state table does not show yet. Safe for threads. */
final class Costs {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.merge");

  private final Jobs jobs;
  private final Map<TableRef, Long> unrecorded = new ConcurrentHashMap<>();

  Costs(Jobs jobs) {
    this.jobs = jobs;
  }

  void add(TableRef table, long bytes) {
    unrecorded.merge(table, bytes, Long::sum);
  }

  /**
   * Charges a script to its tables. The merge has committed, so a refusal to itemize stops nothing.
   */
  void charge(Job script, List<TableRef> tables) {
    try {
      jobs.itemize(script, (statement, bytes) -> attribute(statement, bytes, tables));
    } catch (Fault refusal) {
      if (refusal.kind() != Fault.Kind.GOOGLE_REFUSED) {
        throw refusal;
      }
      LOG.info(
          "Sharing a merge's cost equally among its tables. Grant bigquery.jobs.list to itemize"
              + " it");
      tables.forEach(table -> add(table, Jobs.bytesBilled(script) / tables.size()));
    }
  }

  /** Charges a statement to the mirror that it, or its history table, is about. */
  private void attribute(String statement, long bytes, List<TableRef> tables) {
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
