package io.trailbridge.replay.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.trailbridge.localbq.QueryResult.Column;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts of a trail's committed operations. Those of the open transaction wait in {@code open}. */
final class TrailSummary {
  private static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of("table", "key").map(name -> new Column(name, "STRING")),
              Stream.of("columns", "inserts", "updates", "deletes", "truncates")
                  .map(name -> new Column(name, "INT64")))
          .toList();

  /** The operations on one table, by kind, under its newest definition. */
  private static final class Tally {
    private final long[] counts = new long[Kind.values().length];
    private TableDefinition table;

    Tally(TableDefinition table) {
      this.table = table;
    }

    @SuppressWarnings("EnumOrdinal") // The counts are printed in the order of the kinds.
    void count(Kind kind) {
      counts[kind.ordinal()]++;
    }

    Tally plus(Tally later) {
      table = later.table;
      Arrays.setAll(counts, kind -> counts[kind] + later.counts[kind]);
      return this;
    }

    List<@Nullable String> row() {
      List<@Nullable String> row = new ArrayList<>();
      row.add(table.name().toString());
      row.add(
          table.pseudoKey()
              ? "(none)"
              : table.columns().stream()
                  .filter(ColumnDefinition::key)
                  .map(ColumnDefinition::name)
                  .collect(joining(", ")));
      row.add(Integer.toString(table.columns().size()));
      LongStream.of(counts).forEach(count -> row.add(Long.toString(count)));
      return row;
    }
  }

  private final Map<QualifiedName, Tally> committed = new LinkedHashMap<>();
  private final Map<QualifiedName, Tally> open = new LinkedHashMap<>();
  private final RangeSet<Long> rolledBack = TreeRangeSet.create();
  private long changes;
  private long openSince;
  private long operations;
  private long transactions;
  private long statements;
  private Instant earliest = Instant.MAX;
  private Instant latest = Instant.MIN;
  private TrailPosition first = TrailPosition.UNSET;
  private TrailPosition last = TrailPosition.UNSET;

  private TrailSummary() {}

  static TrailSummary of(Input input) {
    TrailSummary summary = new TrailSummary();
    try (Stream<TrailEvent> events = input.events()) {
      events.forEach(summary::add);
    }
    summary.rollBack();
    return summary;
  }

  private void add(TrailEvent event) {
    switch (event) {
      case RowChange change -> add(change);
      case TrailEvent.Rollback _ -> rollBack();
      case TrailEvent.Ddl _ -> statements++;
    }
  }

  private void add(RowChange change) {
    if (transactions == 0 && open.isEmpty()) {
      first = change.position();
    }
    changes++;
    open.computeIfAbsent(change.table().name(), _ -> new Tally(change.table()))
        .count(change.kind());
    if (change.last()) {
      open.forEach((name, tally) -> committed.merge(name, tally, Tally::plus));
      open.clear();
      operations += changes - openSince;
      openSince = changes;
      transactions++;
      last = change.position();
      Instant time = change.commit().time();
      earliest = time.isBefore(earliest) ? time : earliest;
      latest = time.isAfter(latest) ? time : latest;
    }
  }

  private void rollBack() {
    rolledBack.add(Range.closedOpen(openSince, changes));
    open.clear();
    openSince = changes;
  }

  /** Whether the trail's change of this number, counted from 0, never commits. */
  boolean wasRolledBack(long change) {
    return rolledBack.contains(change);
  }

  void print(PrintWriter out) {
    Format.TABLE.print(COLUMNS, committed.values().stream().map(Tally::row).toList(), out);
    out.printf(
        Locale.ROOT,
        "%nOperations:     %,d%nTransactions:   %,d%nDDL statements: %,d%n",
        operations,
        transactions,
        statements);
    if (transactions > 0) {
      out.printf(
          "Committed:      %s to %s%nPositions:      %s to %s%n", earliest, latest, first, last);
    }
  }
}
