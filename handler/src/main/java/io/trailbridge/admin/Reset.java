package io.trailbridge.admin;

import io.trailbridge.bigquery.Google;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.PipelineSettings;
import io.trailbridge.config.Settings;
import io.trailbridge.journal.Shapes;
import io.trailbridge.state.Claim;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import io.trailbridge.table.Ownership;
import io.trailbridge.table.Targets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Changes what a stopped pipeline remembers. It holds the pipeline's folder, if this host has it,
 * so that Replicat cannot start between a plan and its execution.
 */
public final class Reset implements AutoCloseable {

  /**
   * What is about to be done.
   *
   * @param next what the operator does afterwards
   */
  public record Plan(List<String> effects, Runnable execution, String next) {}

  private final Settings settings;
  private final Google google;
  private final StateTable state;
  private final PipelineFolder folder;
  private final Claim claim;

  private Reset(Settings settings, Google google) {
    PipelineSettings pipeline = settings.pipeline();
    this.settings = settings;
    this.google = google;
    this.state = new StateTable(google, settings);
    if (!state.load()) {
      throw Refusal.neverRun(settings, state.table());
    }
    boolean belongsHere =
        Files.exists(PipelineFolder.pathOf(pipeline)) || state.lease().identity() == null;
    this.folder = belongsHere ? PipelineFolder.lock(pipeline) : PipelineFolder.toRead(pipeline);
    this.claim = new Claim(state, folder, pipeline);
  }

  public static Reset open(Settings settings) {
    Google google = Operator.connect(settings);
    try {
      return new Reset(settings, google);
    } catch (RuntimeException e) {
      google.close();
      throw e;
    }
  }

  /** Lets the next deployment that starts have the pipeline, whatever its folder holds. */
  public Plan takeOver() {
    boolean complete = state.lease().clean() && !state.lease().mustOverlap();
    return new Plan(
        List.of(
            "Any process that still runs pipeline "
                + settings.pipeline().name()
                + " stops at its next write to "
                + state.table()
                + ".",
            "The next Replicat to start takes the pipeline, and sets aside what its journal folder"
                + " holds.",
            "Tables and their watermarks stay as they are."),
        () -> {
          while (!state.raiseEpoch(state.lease().takenOver())) {
            // Another process claimed the pipeline meanwhile, and is fenced in turn.
          }
        },
        complete
            ? "The last stop was clean, so start Replicat where it stopped."
            : "Changes may have been left in the old journal. Before you start Replicat, have them"
                + " sent again:\n"
                + "  "
                + claim.rewind());
  }

  /** Forgets a table's watermark and gives up its ownership. Its rows stay. */
  public Plan release(String name) {
    Targets targets = new Targets(google, settings, state.table());
    TableRef table = find(name, targets);
    claim.verify();
    List<String> effects = new ArrayList<>();
    state
        .get(Slot.TABLE, table)
        .ifPresent(progress ->
            effects.add(
                "Pipeline %s forgets that %s has the changes up to %s. Any that Replicat sends again are written again."
                    .formatted(settings.pipeline().name(), table, progress.watermark())));
    if (owns(targets, table)) {
      effects.add("The pipeline gives up " + table + ", so that another may write or load it.");
    }
    boolean discards = !state.lease().clean() && !settings.pipeline().auditLogMode();
    if (discards) {
      effects.add(
          "The last stop was not clean. The table's unmerged changes are discarded from the"
              + " journal. To keep them, start and stop Replicat first.");
    }
    effects.add("No row of the table is changed.");
    return new Plan(
        effects,
        () -> release(table, targets),
        discards
            ? "Now load the table again."
            : "Now load the table again, or map it in another Replicat.");
  }

  private void release(TableRef table, Targets targets) {
    claim.take();
    boolean wasClean = claim.followsCleanStop();
    Shapes.release(folder, table);
    if (owns(targets, table)) {
      // A finished load's labels still tell the next owner which changes the table has.
      boolean loading =
          Ownership.label(targets.catalog().layout(table), Ownership.LOAD)
              .equals(Ownership.RUNNING);
      List<String> cleared =
          loading
              ? List.of(Ownership.OWNER, Ownership.LOAD, Ownership.LOAD_CSN)
              : List.of(Ownership.OWNER);
      targets
          .catalog()
          .label(
              table,
              cleared.stream().collect(Collectors.toMap(label -> label, label -> Ownership.NONE)));
    }
    Update update = new Update();
    Slot.PER_TABLE.forEach(slot -> update.remove(slot, table));
    state.commit(wasClean ? update.put(Slot.LEASE, state.lease().stoppedCleanly()) : update);
  }

  private static boolean owns(Targets targets, TableRef table) {
    return targets.catalog().find(table).filter(targets.ownership()::owns).isPresent();
  }

  /** Finds a table by its name in TARGET or in BigQuery: as spelt, else in any letter case. */
  private TableRef find(String name, Targets targets) {
    TableRef spelt = targets.nameOf(SourceName.parse(name));
    Set<TableRef> known = new LinkedHashSet<>();
    Slot.PER_TABLE.forEach(slot -> known.addAll(state.all(slot).keySet()));
    if (known.contains(spelt) || owns(targets, spelt)) {
      return spelt;
    }
    List<TableRef> alike =
        known.stream()
            .filter(table ->
                table.toString().equalsIgnoreCase(spelt.toString())
                    || (table.dataset() + "." + table.table()).equalsIgnoreCase(name))
            .toList();
    if (alike.size() != 1) {
      throw new Refusal(
          "%s names no single table of pipeline %s. trailbridge status lists them."
              .formatted(name, settings.pipeline().name()));
    }
    return alike.get(0);
  }

  @Override
  public void close() {
    try (google) {
      folder.close();
    }
  }
}
