package io.trailbridge.admin;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.storage.Bucket;
import io.trailbridge.bigquery.Google;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.MergeSettings;
import io.trailbridge.config.Settings;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.table.Targets;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
  private final Targets targets;
  private final TableRef stateTable;

  public Preflight(Settings settings, Google google, Targets targets, TableRef stateTable) {
    this.targets = targets;
    this.settings = settings;
    this.google = google;
    this.stateTable = stateTable;
  }

  /** Logs what is worth knowing, and stops with all the problems that there are. */
  public void enforce() {
    List<Finding> findings = new ArrayList<>(journal());
    findings.addAll(inGoogle());
    findings.stream()
        .filter(finding -> finding.level() == Finding.Level.NOTE)
        .forEach(note -> LOG.info("{}", note.text()));
    List<String> problems =
        findings.stream().filter(Finding::isProblem).map(Finding::text).toList();
    if (!problems.isEmpty()) {
      throw new Fault(
          Fault.Kind.START_UP, "The pipeline cannot start:\n  " + String.join("\n  ", problems));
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
    return List.copyOf(findings);
  }

  /**
   * Checks the state's dataset, the permissions and the bucket.
   *
   * @throws Fault if the first request is refused, since every other would be too
   */
  List<Finding> inGoogle() {
    List<Finding> findings = new ArrayList<>(stateDataset());
    Finding.guard(
        findings,
        () -> {
          targets.access().requireJobs(stateTable);
          targets.access().requireCreatable(stateTable);
          if (settings.pipeline().checkPermissions()) {
            findings.add(Finding.ok("Jobs can be run in project " + stateTable.project() + "."));
          }
        });
    Finding.guard(
        findings,
        () -> {
          if (targets.catalog().find(stateTable).isPresent()) {
            targets.access().requireWritable(stateTable);
          }
        });
    if (!settings.pipeline().auditLogMode()) {
      Finding.guard(findings, () -> checkMerging(findings));
    }
    return findings;
  }

  private void checkMerging(List<Finding> findings) {
    if (settings.merge().interval().compareTo(Duration.ofMinutes(1)) < 0) {
      findings.add(
          Finding.note(
              key("mergeInterval")
                  + " is under a minute. Each merge bills at least 10 MB for every table that it"
                  + " touches."));
    }
    MergeSettings.Bucket bucket = settings.merge().bucket();
    if (bucket != null) {
      checkBucket(bucket.name(), findings);
    }
  }

  private void checkBucket(String name, List<Finding> findings) {
    try {
      Optional<Bucket> bucket =
          google
              .retry()
              .call(
                  "read bucket " + name,
                  () -> Optional.ofNullable(google.clients().storage().get(name)));
      if (bucket.isEmpty()) {
        findings.add(
            Finding.ok(
                "The bucket " + name + " will be created, which takes storage.buckets.create."));
        return;
      }
      String location = bucket.get().getLocation();
      google
          .datasets()
          .locationOf(stateTable)
          .or(() -> Optional.ofNullable(settings.target().location()))
          .filter(home -> !home.equalsIgnoreCase(location))
          .ifPresent(home ->
              findings.add(
                  Finding.note(
                      "The bucket is in %s and the datasets are in %s. Google may bill the transfer, or refuse the loads."
                          .formatted(location, home))));
    } catch (Fault hidden) {
      // An account that may write objects need not be allowed to see the bucket itself.
      findings.add(
          Finding.note(
              "The location of bucket "
                  + name
                  + " cannot be read. It should be that of the datasets."));
    }
    if (settings.pipeline().checkPermissions()) {
      targets.access().requireBucket(name);
      findings.add(Finding.ok("The bucket " + name + " can be written."));
    }
  }

  private List<Finding> stateDataset() {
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
