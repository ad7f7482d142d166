package io.trailbridge.replay.cli;

import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.Inputs;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.Delivery;
import io.trailbridge.replay.replicat.Replay;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "replay",
    description = {
      "Deliver changes to the handler as Replicat would.",
      "Returns when every change is in its table. The same input again changes nothing."
    },
    sortOptions = false,
    sortSynopsis = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge replay --properties properties/audit-log.properties changes.sql",
      "  trailbridge replay --properties RBQ.properties --params RBQ.prm --local out dirdat/",
      "  trailbridge replay --properties RBQ.properties --defs hr.def --chaos 7 changes.json"
    })
@SuppressWarnings("NullAway.Init")
final class ReplayCommand implements Runnable {
  @Spec CommandSpec command;
  @ParentCommand Main main;
  @Mixin Target target;

  @Mixin DefinitionsOption definitions;

  @Option(
      names = "--group-ops",
      paramLabel = "N",
      description =
          "GROUPTRANSOPS. Default: the parameter file's, else " + Delivery.DEFAULT_GROUP_OPS + ".")
  @Nullable Integer groupOps;

  @Option(
      names = "--images",
      paramLabel = "full|compressed",
      description = "What a SQL script logs of updated and deleted rows. Default: compressed.")
  Images images = Images.COMPRESSED;

  @Option(
      names = "--chaos",
      paramLabel = "SEED",
      description = "Inject crashes and service faults, and restart as Replicat would.")
  @Nullable Long chaos;

  @picocli.CommandLine.Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description =
          "Trail files or their folder, GoldenGate JSON (- for standard input), or Oracle-style"
              + " .sql scripts.")
  List<Path> inputs;

  @Override
  public void run() {
    if (groupOps != null && groupOps < 1) {
      throw new ParameterException(command.commandLine(), "--group-ops must be at least 1");
    }
    if (chaos != null && target.live) {
      throw new ParameterException(
          command.commandLine(), "--chaos needs the local BigQuery, so leave out --live");
    }
    PrintWriter err = command.commandLine().getErr();
    Consumer<String> notices = notice -> err.println("note: " + notice);
    Optional<Parameters> parameters = target.parameters();
    Input input = Inputs.open(inputs, new Inputs.Options(definitions.read(parameters), notices));

    try (Target.Session session = target.open()) {
      Replay replay = session.replay().images(images);
      parameters.ifPresent(file -> replay.parameters(file, notices));
      Optional.ofNullable(groupOps).ifPresent(replay::groupOps);
      Optional.ofNullable(chaos).ifPresent(replay::chaos);

      long start = System.nanoTime();
      Replay.Summary summary;
      try (Progress progress = new Progress("Replaying")) {
        summary = replay.progress(checkpoint -> progress.reach(checkpoint.operations())).run(input);
      }
      summarize(summary, Duration.ofNanos(System.nanoTime() - start), err);
    }
  }

  private void summarize(Replay.Summary summary, Duration time, PrintWriter err) {
    summary.crashes().forEach(step -> err.println("Crashed " + step + ", and restarted."));
    if (main.verbose) {
      err.println(summary.status());
    }
    err.printf(
        Locale.ROOT,
        "Delivered %s in %s, in %.1f s.%n",
        count(summary.operations(), "operation"),
        count(summary.transactions(), "source transaction"),
        time.toMillis() / 1000.0);
  }

  private static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
