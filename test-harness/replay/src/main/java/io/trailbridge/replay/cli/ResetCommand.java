package io.trailbridge.replay.cli;

import io.trailbridge.admin.Reset;
import java.io.Console;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "reset",
    description = {
      "Release one table of a stopped pipeline, or take the pipeline over.",
      "Says what it will do first and, at a terminal, asks."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge reset --live --properties RBQ.properties --table SHOP.ORDERS",
      "  trailbridge reset --live --properties RBQ.properties --take-over"
    })
@SuppressWarnings("NullAway.Init")
final class ResetCommand implements Callable<Integer> {
  static final class Scope {
    @Option(
        names = "--table",
        paramLabel = "SCHEMA.TABLE",
        description = "Forget this table's watermark and give up its ownership. Its rows stay.")
    @Nullable String table;

    @Option(
        names = "--take-over",
        description =
            "Let the next Replicat that starts have the pipeline, after a lost journal or a move.")
    boolean takeOver;
  }

  @Spec CommandSpec command;
  @Mixin Target target;

  @ArgGroup(multiplicity = "1")
  Scope scope;

  @Option(names = "--dry-run", description = "Only say what would be done.")
  boolean dryRun;

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    try (Target.Session session = target.open();
        Reset reset = Reset.open(session.properties().settings())) {
      Reset.Plan plan = scope.table == null ? reset.takeOver() : reset.release(scope.table);
      plan.effects().forEach(effect -> out.println("- " + effect));
      out.flush();
      if (dryRun || !confirmed()) {
        out.println("Nothing was changed.");
        return dryRun ? ExitCode.OK : ExitCode.SOFTWARE;
      }
      plan.execution().run();
      out.println("Done. " + plan.next());
      return ExitCode.OK;
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Java 25 has no console without a terminal.
  private static boolean confirmed() {
    Console console = System.console();
    return console == null
        || !console.isTerminal()
        || String.valueOf(console.readLine("Go ahead? [y/N] ")).strip().matches("(?i)y|yes");
  }
}
