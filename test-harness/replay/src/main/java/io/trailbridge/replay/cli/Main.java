package io.trailbridge.replay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Results go to standard output and everything else to standard error. The exit status is 0 for
 * success, 1 for a fault or a difference, and 2 for a wrong call.
 */
@Command(
    name = "trailbridge",
    description =
        "Replays GoldenGate changes through the Trailbridge handler, into a local BigQuery.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DemoCommand.class,
      ReplayCommand.class,
      QueryCommand.class,
      CheckCommand.class,
      StatusCommand.class,
      ResetCommand.class,
      InspectCommand.class,
      LoadCommand.class,
      CompareCommand.class,
      CompletionCommand.class
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge demo",
      "  trailbridge replay --help",
      "  source <(trailbridge completion)"
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Show the handler's log, and the stack trace of a fault.")
  boolean verbose;

  public static void main(String[] arguments) {
    System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), arguments));
  }

  /** Runs a command in this process and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... arguments) {
    Main main = new Main();

    CommandLine commands = new CommandLine(main);
    ServiceLoader.load(Plugin.class).forEach(commands::addSubcommand);
    try {
      return commands
          .setOut(out)
          .setErr(err)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setExpandAtFiles(false)
          .setUsageHelpWidth(100)
          .setParameterExceptionHandler((wrong, _) -> reportWrongCall(wrong))
          .setExecutionExceptionHandler((fault, _, _) -> main.report(fault, err))
          .setExecutionStrategy(parsed -> main.execute(parsed, err))
          .execute(arguments);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private int execute(ParseResult parsed, PrintWriter err) {
    try (Logging _ = verbose ? Logging.verbose(err) : Logging.warnings(err)) {
      return new CommandLine.RunLast().execute(parsed);
    } catch (OutOfMemoryError _) {
      err.println("trailbridge: out of memory. Allow more, as in JAVA_OPTS=-Xmx8g");
      return ExitCode.SOFTWARE;
    }
  }

  private int report(Exception fault, PrintWriter err) {
    boolean explained = fault.getClass().getName().startsWith("io.trailbridge.");
    err.println(
        "trailbridge: " + (explained ? fault.getMessage() : fault + " (--verbose shows where)"));
    if (verbose) {
      fault.printStackTrace(err);
    }
    return ExitCode.SOFTWARE;
  }

  private static int reportWrongCall(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    PrintWriter err = command.getErr();
    if (command.getParent() == null && command.getUnmatchedArguments().isEmpty()) {
      command.usage(err);
    } else {
      err.println("trailbridge: " + wrong.getMessage());
      UnmatchedArgumentException.printSuggestions(wrong, err);
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return ExitCode.USAGE;
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), /* autoFlush= */ true, UTF_8);
  }
}
