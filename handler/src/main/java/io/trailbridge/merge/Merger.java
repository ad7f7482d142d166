package io.trailbridge.merge;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.Job;
import io.trailbridge.bigquery.NotYet;
import io.trailbridge.bigquery.Workers;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.fold.Scratch;
import io.trailbridge.journal.Cursor;
import io.trailbridge.journal.Journal;
import io.trailbridge.pipeline.Services;
import io.trailbridge.stage.Staging;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies one batch: folds it, stages it, and commits its MERGEs together with its watermarks.
 *
 * <p>The first attempt trusts that updates find their rows and inserts do not, and has BigQuery
 * check that as it merges. If it is wrong nothing commits, and a second attempt looks the keys up
 * first.
 */
final class Merger {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.merge");

  /** BigQuery's limit for a transaction, less the state table. */
  private static final int MAX_TABLES = 99;

  private static final long HEAP_BUDGET = Math.min(Runtime.getRuntime().maxMemory() / 4, 1L << 30);

  private final Services services;
  private final StateTable state;
  private final Journal journal;
  private final Staging staging;
  private final Costs costs;

  /** Tables that get inserts on keys that they have, for which inserting blindly does not pay. */
  private final Set<TableRef> overwritten = new HashSet<>();

  /** Says that a transaction cannot be applied, though those before it can. */
  static final class StopsAt extends RuntimeException {
    final long clock;
    final Fault fault;

    StopsAt(long clock, Fault fault) {
      super(fault);
      this.clock = clock;
      this.fault = fault;
    }
  }

  Merger(Services services, Journal journal) {
    this.services = services;
    this.state = services.state();
    this.journal = journal;
    this.costs = new Costs(services.google().jobs());
    this.staging = new Staging(services.google(), services.settings(), services.folder(), state);
  }

  /** Merges a batch, and returns where it ended. */
  Cursor apply(Cursor from, Cursor to) {
    return services.google().retry().call("merge the journal", () -> stageAndMerge(from, to));
  }

  private Cursor stageAndMerge(Cursor from, Cursor to) {
    Batch.Extent extent =
        new Batch.Extent(from, to, services.settings().merge().maxBatchBytes(), Long.MAX_VALUE);
    TableMerge.Care care = TableMerge.Care.TRUST;
    Fault ahead = null;
    while (true) {
      try (Scratch scratch = new Scratch(services.folder().scratchFile(), HEAP_BUDGET)) {
        Batch batch = Batch.read(journal, extent, state, scratch);
        if (ahead != null && batch.tables.values().stream().allMatch(TableBatch::isEmpty)) {
          staging.clean();
          throw ahead;
        }
        attempt(batch, care);
        staging.clean();
        journal.deleteBefore(batch.end);
        return batch.end;
      } catch (StopsAt stop) {
        if (stop.clock >= extent.beforeClock() || stop.clock <= state.progress().clock()) {
          throw stop.fault;
        }
        ahead = stop.fault;
        extent = extent.endingBefore(stop.clock);
      } catch (Fault fault) {
        String message = String.valueOf(fault.getMessage());
        if (care == TableMerge.Care.TRUST && message.contains(MirrorSql.MISTAKEN)) {
          LOG.info("Looking up this batch's keys: a mirror's rows are not as its changes suggest");
          state.all(Slot.SHAPE).keySet().stream()
              .filter(table -> message.contains(MirrorSql.keyExists(table)))
              .forEach(overwritten::add);
          care = TableMerge.Care.LOOK_UP;
        } else {
          throw staging.hasExpired(fault)
              ? new NotYet("its staged rows are gone, and will be staged again")
              : fault;
        }
      }
    }
  }

  void removeLeftovers() {
    staging.cleanLeftovers();
  }

  Map<TableRef, Slot.TableProgress> progress() {
    Map<TableRef, Slot.TableProgress> tables = state.all(Slot.TABLE);
    tables.replaceAll(costs::addTo);
    return tables;
  }

  /**
   * A merge's cost is known only after it has committed, so the last ones are still to be recorded.
   */
  List<Update> unrecordedCosts() {
    return progress().entrySet().stream()
        .map(table -> new Update().put(Slot.TABLE, table.getKey(), table.getValue()))
        .toList();
  }

  private void attempt(Batch batch, TableMerge.Care care) {
    List<TableMerge> tables =
        batch.tables.values().stream()
            .filter(table -> !table.isEmpty())
            .map(table -> new TableMerge(table, services, costs, care))
            .toList();
    Workers workers = services.google().workers();

    List<TableMerge> uncertain = tables.stream().filter(TableMerge::needsLookUp).toList();
    staging.stage(uncertain.stream().map(TableMerge::keysPart).toList());
    List<Boolean> unused = workers.map(uncertain, TableMerge::lookUpKeys);
    uncertain.forEach(TableMerge::foldAgain);
    tables.stream()
        .flatMap(table -> table.stop().stream())
        .min(Comparator.comparingLong(stop -> stop.clock))
        .ifPresent(stop -> {
          throw stop;
        });

    staging.stage(tables.stream().flatMap(TableMerge::parts).toList());
    List<TableMerge.Work> work = workers.map(tables, table -> table.work(overwritten));
    List<List<TableMerge.Work>> groups = group(work);
    for (int i = 0; i < groups.size(); i++) {
      Update update = new Update();
      if (i == groups.size() - 1) {
        String identity = requireNonNull(state.lease().identity());
        update.put(
            Slot.PROGRESS,
            new Slot.Progress(
                batch.head, identity, batch.end.frame(), batch.end.offset(), batch.clock));
      }
      commit(groups.get(i), update);
    }
  }

  /** Splits the work where one transaction cannot take it. There is always one group. */
  private List<List<TableMerge.Work>> group(List<TableMerge.Work> work) {
    List<List<TableMerge.Work>> groups = new ArrayList<>();
    List<TableMerge.Work> group = new ArrayList<>();
    Set<TableRef> mutated = new HashSet<>();
    long size = 0;
    for (TableMerge.Work table : work) {
      long more =
          table.statements().stream().mapToLong(String::length).sum()
              + state.sizeOf(table.update());
      mutated.addAll(table.mutated());
      size += more;
      if (!group.isEmpty() && (mutated.size() > MAX_TABLES || size > StateTable.MAX_SCRIPT)) {
        groups.add(group);
        group = new ArrayList<>();
        mutated = new HashSet<>(table.mutated());
        size = more;
      }
      group.add(table);
    }
    groups.add(group);
    return groups;
  }

  private void commit(List<TableMerge.Work> group, Update update) {
    group.forEach(table -> update.putAll(table.update()));
    List<String> statements = group.stream().flatMap(table -> table.statements().stream()).toList();
    String purpose =
        "merge into " + (group.size() == 1 ? group.get(0).table() : group.size() + " tables");
    Optional<Job> job = state.commit(purpose, update, statements);
    List<TableRef> tables = group.stream().map(TableMerge.Work::table).toList();
    tables.forEach(costs::recorded);
    if (!statements.isEmpty()) {
      job.ifPresent(script -> costs.charge(script, tables));
    }
  }
}
