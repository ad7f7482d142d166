package io.trailbridge.replay.cli;

import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.InitialLoad;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent.Commit;
import io.trailbridge.replay.input.csv.CsvExtract;
import io.trailbridge.replay.input.csv.CsvOptions;
import io.trailbridge.replay.migration.LoadCheck;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "load",
    description = {
      "Load a table's existing rows from CSV extracts.",
      "Every row is checked before any is written. After an interruption, run the same command"
          + " again."
    },
    sortOptions = false,
    sortSynopsis = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge load --properties RBQ.properties --defs hr.def --table HR.JOBS jobs.csv",
      "  trailbridge load --live --properties RBQ.properties --params RBQ.prm --defs hr.def \\",
      "      --table HR.EMPLOYEES --csn 7824137832 employees-*.csv.gz"
    })
@SuppressWarnings("NullAway.Init")
final class LoadCommand implements Runnable {
  private static final int GROUP_OPS = 20_000;

  @Spec CommandSpec command;
  @Mixin Target target;
  @Mixin SourceTableOptions table;
  @Mixin CsvOptions csv;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE.csv",
      description = "The table's rows, perhaps gzipped. - is standard input.")
  List<Path> files;

  @Override
  public void run() {
    SourceTableOptions.Mapped mapped = table.resolve(target.parameters());
    Extract extract = new CsvExtract(files, mapped.source(), csv);
    long start = System.nanoTime();
    long rows = 0;
    try (Target.Session replicating = target.open()) {
      Target.Session loading =
          new Target.Session(
              forLoad(replicating.properties()), replicating.bigQuery(), replicating.folder());
      for (TableDefinition each : mapped.targets()) {
        try (Progress progress = new Progress("Checking")) {
          rows = LoadCheck.rowsOf(extract, each, loading.properties().settings(), progress::reach);
        }
      }
      load(extract, loading.replay());
    }
    PrintWriter err = command.commandLine().getErr();
    err.printf(
        Locale.ROOT,
        "Loaded %,d rows of %s in %.1f s.%n",
        rows,
        mapped.source().name(),
        (System.nanoTime() - start) / 1e9);
  }

  /** A pipeline of its own, so that the Replicat can go on with its other tables. */
  private HandlerProperties forLoad(HandlerProperties properties) {
    return properties
        .withSetting("pipeline", properties.settings().pipeline().name() + "_LOAD")
        .withSetting("initialLoad", "true")
        .withSetting(
            "initialLoadCsn",
            table.csn().or(() -> properties.setting("initialLoadCsn")).orElse(""));
  }

  private void load(Extract extract, Replay replay) {
    target.parameters().ifPresent(parameters -> replay.parameters(parameters, _ -> {}));
    Commit commit = new Commit(Instant.now(), table.csn().orElse(null), null);
    try (Progress progress = new Progress("Loading")) {
      replay
          .groupOps(GROUP_OPS)
          .progress(checkpoint -> progress.reach(checkpoint.operations()))
          .run(new InitialLoad(extract, commit));
    }
  }
}
