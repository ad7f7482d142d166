package io.trailbridge.admin;

import io.trailbridge.bigquery.Google;
import io.trailbridge.change.Fault;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.SourceTable;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.state.Claim;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Catalog;
import io.trailbridge.table.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds what would stop a pipeline or cost money, before it starts. It changes nothing. */
public final class Check {
  /** Everything that was found. */
  public record Report(List<Finding> pipeline, List<TableReport> tables) {
    public long problems() {
      return Stream.concat(
              pipeline.stream(), tables.stream().flatMap(table -> table.findings().stream()))
          .filter(Finding::isProblem)
          .count();
    }
  }

  private final Settings settings;
  private final Google google;
  private final StateTable state;
  private final Targets targets;

  private final List<Finding> findings = new ArrayList<>();

  private Check(Settings settings, Google google) {
    this.settings = settings;
    this.google = google;
    this.state = new StateTable(google, settings);
    this.targets = new Targets(google, settings, state.table());
  }

  /** Checks a pipeline, and the tables that it will be given, if they are known. */
  public static Report run(Settings settings, List<SourceTable> sources) {
    try (Google google = Operator.connect(settings)) {
      return new Check(settings, google).run(sources);
    }
  }

  private Report run(List<SourceTable> sources) {
    Preflight preflight = new Preflight(settings, google, targets, state.table());
    findings.addAll(preflight.journal());
    try {
      findings.addAll(preflight.inGoogle());
    } catch (Fault unreachable) {
      findings.add(Finding.problem(String.valueOf(unreachable.getMessage())));
      return new Report(findings, List.of());
    }
    Finding.guard(findings, this::checkState);
    Map<TableRef, SourceName> taken = new HashMap<>();
    List<TableReport> tables =
        sources.stream()
            .map(source -> new TableCheck(settings, google, state, targets, source).run(taken))
            .toList();
    state.all(Slot.TABLE).keySet().stream()
        .filter(table -> !taken.containsKey(table))
        .forEach(table -> Finding.guard(findings, () -> checkWritten(table)));
    noteUnusedOptions(sources);
    return new Report(findings, tables);
  }

  private void checkState() {
    new Claim(state, PipelineFolder.toRead(settings.pipeline()), settings.pipeline()).verify();
    boolean hasRun = state.get(Slot.LEASE).isPresent();

    findings.add(
        Finding.ok(
            hasRun
                ? "The journal folder agrees with " + state.table() + "."
                : "Pipeline " + settings.pipeline().name() + " has not run yet."));
  }

  private void checkWritten(TableRef table) {
    if (!table.equals(state.rejectsTable()) && targets.catalog().find(table).isEmpty()) {
      throw Catalog.gone(table);
    }
  }

  private void noteUnusedOptions(List<SourceTable> sources) {
    Set<String> unused = new TreeSet<>(sources.isEmpty() ? List.of() : settings.tables().keys());
    for (SourceTable source : sources) {
      List<String> columns = source.columns().stream().map(column -> column.name()).toList();
      settings
          .tables()
          .keysFor(source.name().schema(), source.name().table(), columns)
          .forEach(unused::remove);
    }
    unused.forEach(key ->
        findings.add(Finding.note(key + " matches nothing. It must use the names in TARGET.")));
  }
}
