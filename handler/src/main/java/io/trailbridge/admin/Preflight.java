package io.trailbridge.admin;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.bigquery.Google;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The checks of a pipeline's surroundings, which the handler runs at start-up too. They write
 * nothing.
 */
public final class Preflight {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge");
  private static final Set<String> VOLATILE_FILE_SYSTEMS = Set.of("tmpfs", "ramfs", "overlay");

  private final Settings settings;
  private final Google google;
  private final TableRef stateTable;

  public Preflight(Settings settings, Google google, TableRef stateTable) {
    this.settings = settings;
    this.google = google;
    this.stateTable = stateTable;
  }

  /** Logs what is worth knowing, and stops with all the problems that there are. */
  public void enforce() {
    List<Finding> findings = new ArrayList<>(journal());
    findings.addAll(stateDataset());
    findings.stream()
        .filter(finding -> finding.level() == Finding.Level.NOTE)
        .forEach(note -> LOG.info("{}", note.text()));
    List<String> problems =
        findings.stream().filter(Finding::isProblem).map(Finding::text).toList();
    if (!problems.isEmpty()) {
      throw new Fault(Fault.Kind.TABLE_SETUP, String.join("\n", problems));
    }
  }

  List<Finding> journal() {
    Path folder = PipelineFolder.pathOf(settings.pipeline());
    Path existing =
        Stream.iterate(folder, Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElse(folder);
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      return List.of(
          Finding.problem(
              "The user %s cannot write the journal folder %s. Mend the permissions of %s, or set %s."
                  .formatted(
                      System.getProperty("user.name"), folder, existing, key("journalDirectory"))));
    }
    List<Finding> findings =
        new ArrayList<>(List.of(Finding.ok("The journal folder " + folder + " can be written.")));
    try {
      FileStore disk = Files.getFileStore(existing);
      if (VOLATILE_FILE_SYSTEMS.contains(disk.type())) {
        findings.add(
            Finding.note(
                "The journal folder is on %s, which does not outlast the machine or container. Point %s at a lasting volume."
                    .formatted(disk.type(), key("journalDirectory"))));
      }
      if (!settings.pipeline().auditLogMode()
          && disk.getUsableSpace() < settings.merge().maxJournalBytes()) {
        findings.add(
            Finding.note(
                "The journal's disk has %s MiB free, less than %s. In a long outage Replicat would stop instead of waiting."
                    .formatted(disk.getUsableSpace() >> 20, key("maxJournalSize"))));
      }
    } catch (IOException e) {
      findings.add(Finding.note("The journal's disk cannot be examined: " + e.getMessage()));
    }
    return findings;
  }

  List<Finding> stateDataset() {
    String name = stateTable.project() + "." + stateTable.dataset();
    String wanted = settings.target().location();
    Optional<String> home = google.datasets().locationOf(stateTable);
    if (home.isEmpty()) {
      return List.of(
          settings.target().createDataset()
              ? Finding.ok(
                  "The state dataset %s will be created in %s."
                      .formatted(
                          name,
                          requireNonNullElse(
                              wanted, "the location of the first table's dataset, or else US")))
              : Finding.problem(
                  "The state dataset %s does not exist, and createDataset is false. Create it where the target datasets are."
                      .formatted(name)));
    }
    if (wanted != null
        && !wanted.equalsIgnoreCase(home.get())
        && !settings.pipeline().auditLogMode()) {
      return List.of(
          Finding.problem(
              "%s is %s, but the state dataset %s is in %s, and mirrors must be where their state is. Change it, or set another %s."
                  .formatted(key("location"), wanted, name, home.get(), key("stateDataset"))));
    }
    return List.of(Finding.ok("The state dataset %s is in %s.".formatted(name, home.get())));
  }

  private String key(String setting) {
    return settings.pipeline().keyPrefix() + setting;
  }
}
