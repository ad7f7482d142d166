package io.trailbridge.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings that make up {@link PipelineSettings}. */
final class PipelineKeys {
  static final Section SECTION = new Section("Pipeline");

  static final Setting<Boolean> AUDIT_LOG_MODE =
      SECTION.declare(
          "auditLogMode",
          Syntax.BOOLEAN,
          "false",
          "`true` appends every change to an audit table. `false` keeps a mirror of each source"
              + " table by stage and merge.");
  private static final Setting<String> PIPELINE =
      SECTION.declare(
          "pipeline",
          Syntax.TEXT.where(name -> name.length() <= 64, "must have at most 64 characters"),
          "the Replicat's name, in upper case",
          "Names this Replicat's state in BigQuery and its journal. Any character but a letter or"
              + " digit becomes `_`.");
  private static final Setting<String> STATE_DATASET =
      SECTION.declare(
          "stateDataset",
          Syntax.DATASET,
          "trailbridge",
          "Holds the state, staging and rejects tables. It must be in the same location as the"
              + " target datasets.");
  private static final Setting<Path> JOURNAL_DIRECTORY =
      SECTION.declare(
          "journalDirectory",
          Syntax.PATH,
          "`$OGG_VAR_HOME/lib/checkpt/trailbridge`, or without that variable `dirchk/trailbridge`",
          "Holds a folder for each pipeline. It must be as durable as GoldenGate's checkpoints, and"
              + " move with them.");
  private static final Setting<Boolean> SKIP_INVALID_ROWS =
      SECTION.declare(
          "skipInvalidRows",
          Syntax.BOOLEAN,
          "false",
          "Sends a change that cannot be written to the rejects table, and counts it, instead of"
              + " stopping.");
  private static final Setting<Boolean> INITIAL_LOAD =
      SECTION.declare(
          "initialLoad",
          Syntax.BOOLEAN,
          "false",
          "For a Replicat that applies an initial-load extract, whose rows have no usable"
              + " positions.");
  private static final Setting<String> INITIAL_LOAD_CSN =
      SECTION.declare(
          "initialLoadCsn",
          Syntax.matching("\\S+", "must be one commit sequence number"),
          "none",
          "The commit sequence number (on Oracle, the SCN) as of which the initial load was read.");
  private static final Setting<Integer> TRAIL_EPOCH =
      SECTION.declare(
          "trailEpoch",
          Syntax.integer(0, 9999),
          "0",
          "Raise it by one after the trail is re-created and its positions start again. At most"
              + " 9999.");
  private static final Setting<Boolean> CHECK_COMMIT_ORDER =
      SECTION.declare(
          "checkCommitOrder",
          Syntax.BOOLEAN,
          "true",
          "Stops when positions and commit numbers disagree, as after a re-created trail or a"
              + " rewound Extract. Set `false` only for a source whose commit numbers do not"
              + " rise.");
  private static final Setting<Boolean> CHECK_PERMISSIONS =
      SECTION.declare(
          "checkPermissions",
          Syntax.BOOLEAN,
          "true",
          "Tests the credentials' permissions before they are used. Set `false` if a grant has a"
              + " condition, such as an object prefix, which the tests cannot see.");
  private static final Setting<List<String>> ACCEPT_DDL =
      SECTION.declare(
          "acceptDdl",
          Syntax.LIST,
          "none",
          "Comma-separated ids of DDL statements that you have dealt with. The message that stops"
              + " Replicat gives the id.");

  /** Coordinated Replicat names each thread after its group, with three digits added. */
  private static final Pattern THREAD_NAME = Pattern.compile(".{1,5}\\d{3}");

  private PipelineKeys() {}

  static PipelineSettings read(Given given, @Nullable String replicatName) {
    String replicat = requireNonNullElse(replicatName, "").strip().toUpperCase(Locale.ROOT);
    Optional<String> chosen = given.find(PIPELINE);
    if (replicat.isEmpty() && !given.has(PIPELINE)) {
      given.problem(
          given.key(PIPELINE)
              + " must be set, because the Replicat's name is unknown. Give each Replicat a name of"
              + " its own.");
    }
    if (THREAD_NAME.matcher(replicat).matches()
        && chosen.filter(replicat::equalsIgnoreCase).isEmpty()) {
      given.problem(
          ("%s looks like a thread of a coordinated Replicat, which is not supported, because its"
               + " threads split transactions and share keys. Use several Replicats, each with its"
               + " own tables. If this is an ordinary Replicat, set %s=%s")
              .formatted(replicat, given.key(PIPELINE), replicat));
    }
    String name = chosen.orElse(replicat).replaceAll("\\W", "_");
    return new PipelineSettings(
        name,
        replicat.isEmpty() ? name : replicat,
        given.key(Setting.OWN),
        given.get(AUDIT_LOG_MODE),
        given.get(STATE_DATASET),
        given.find(JOURNAL_DIRECTORY).orElseGet(PipelineKeys::besideCheckpoints).toAbsolutePath(),
        given.get(TRAIL_EPOCH),
        given.get(CHECK_COMMIT_ORDER),
        given.get(CHECK_PERMISSIONS),
        given.get(INITIAL_LOAD),
        given.find(INITIAL_LOAD_CSN).orElse(null),
        given.get(SKIP_INVALID_ROWS),
        Set.copyOf(given.find(ACCEPT_DDL).orElse(List.of())));
  }

  private static Path besideCheckpoints() {
    String deployment = System.getenv("OGG_VAR_HOME");
    return deployment == null
        ? Path.of("dirchk", "trailbridge")
        : Path.of(deployment, "lib", "checkpt", "trailbridge");
  }
}
