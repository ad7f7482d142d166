package io.trailbridge.replay.cli;

import io.trailbridge.admin.Check;
import io.trailbridge.admin.Finding;
import io.trailbridge.admin.TableReport;
import io.trailbridge.change.SourceTable;
import io.trailbridge.localbq.QueryResult.Column;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.Operations;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = {
      "Find what would stop Replicat or cost money, before it starts.",
      "Checks settings, credentials, permissions, locations and the journal folder. Changes"
          + " nothing."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge check --properties RBQ.properties",
      "  trailbridge check --live --properties RBQ.properties --params RBQ.prm --defs hr.def"
    })
@SuppressWarnings("NullAway.Init")
final class CheckCommand implements Callable<Integer> {
  private static final List<Column> HEADINGS =
      Stream.of("source", "column", "type", "remark")
          .map(name -> new Column(name, "STRING"))
          .toList();

  @Spec CommandSpec command;
  @Mixin Target target;

  @Mixin DefinitionsOption definitions;

  @Override
  public Integer call() {
    PrintWriter out = command.commandLine().getOut();
    List<SourceTable> sources = sources();
    try (Target.Session session = target.open()) {
      Check.Report report = Check.run(session.properties().settings(), sources);
      print(report.pipeline(), "", out);
      report.tables().forEach(table -> print(table, out));
      out.println();
      if (sources.isEmpty()) {
        out.println(
            "No tables were checked: give --defs a DEFGEN file with tables that are mapped.");
      }
      if (!target.live) {
        out.println("This was the local BigQuery. --live checks Google's, and the credentials.");
      }
      long problems = report.problems();
      out.println(
          problems == 0 ? "No problems." : problems + (problems == 1 ? " problem." : " problems."));
      return problems == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  private List<SourceTable> sources() {
    Optional<Parameters> parameters = target.parameters();
    return definitions.read(parameters).tables().stream()
        .flatMap(
            table -> parameters.map(file -> file.targetsOf(table)).orElse(List.of(table)).stream())
        .map(Operations::metaData)
        .map(io.trailbridge.goldengate.Definitions::read)
        .toList();
  }

  private static void print(TableReport table, PrintWriter out) {
    out.println("\n" + table.source() + (table.plan().isEmpty() ? "" : " -> " + table.plan()));
    if (!table.columns().isEmpty()) {
      StringWriter grid = new StringWriter();
      Format.TABLE.print(
          HEADINGS,
          table.columns().stream()
              .map(column ->
                  Arrays.<@Nullable String>asList(
                      column.source(), column.name(), column.type().name(), column.remark()))
              .toList(),
          new PrintWriter(grid));
      out.print(grid.toString().indent(2));
    }
    print(table.findings(), "  ", out);
  }

  private static void print(List<Finding> findings, String indent, PrintWriter out) {
    for (Finding finding : findings) {
      out.printf(
          "%s%-8s %s%n",
          indent,
          finding.level().name().toLowerCase(Locale.ROOT),
          finding.text().replace("\n", "\n" + indent + " ".repeat(9)));
    }
  }
}
