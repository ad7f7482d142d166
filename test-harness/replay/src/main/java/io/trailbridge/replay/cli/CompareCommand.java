package io.trailbridge.replay.cli;

import static java.util.stream.Collectors.joining;

import io.trailbridge.config.Settings;
import io.trailbridge.localbq.QueryResult.Column;
import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.csv.CsvExtract;
import io.trailbridge.replay.input.csv.CsvOptions;
import io.trailbridge.replay.input.jdbc.JdbcExtract;
import io.trailbridge.replay.migration.Comparison;
import io.trailbridge.replay.migration.Report;
import io.trailbridge.replay.migration.Verdict;
import io.trailbridge.replay.replicat.HandlerProperties;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compare",
    description = {
      "Compare a source table, from CSV or over JDBC, with its mirror.",
      "The exit status is 1 if they differ."
    },
    sortOptions = false,
    sortSynopsis = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge compare --properties RBQ.properties --defs hr.def --table HR.JOBS jobs.csv",
      "  trailbridge compare --live --properties RBQ.properties --defs hr.def --table HR.JOBS \\",
      "      --jdbc jdbc:oracle:thin:@//db:1521/pdb --jdbc-user reader --scn 7824137832 --repair"
    })
@SuppressWarnings("NullAway.Init")
final class CompareCommand implements Callable<Integer> {
  private static final String PASSWORD_VARIABLE = "TRAILBRIDGE_JDBC_PASSWORD";

  @Spec CommandSpec command;
  @Mixin Target target;
  @Mixin SourceTableOptions table;

  @Option(
      names = "--jdbc",
      paramLabel = "URL",
      description = "Read the source table from its database.")
  @Nullable String jdbcUrl;

  @Option(
      names = "--jdbc-user",
      paramLabel = "NAME",
      description = "The database user, whose password is in $" + PASSWORD_VARIABLE + ".")
  @Nullable String jdbcUser;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many keys to list for each kind of difference. Default: 20.")
  int limit = 20;

  @Option(
      names = "--repair",
      description = "Make the mirror match. Its pipeline must have stopped cleanly.")
  boolean repair;

  @Mixin CsvOptions csv;

  @Parameters(
      paramLabel = "FILE.csv",
      description = "The table's rows, perhaps gzipped. - is standard input.")
  List<Path> files = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (files.isEmpty() == (jdbcUrl == null)) {
      throw new ParameterException(command.commandLine(), "Give CSV files or --jdbc, but not both");
    }
    SourceTableOptions.Mapped mapped = table.resolve(target.parameters());
    Extract extract =
        jdbcUrl == null
            ? new CsvExtract(files, mapped.source(), csv)
            : overJdbc(jdbcUrl, mapped.source());
    Path scratch = Files.createTempDirectory("trailbridge-compare");
    boolean agree = true;
    try (Target.Session session = target.open();
        Comparison comparison =
            new Comparison(
                session.properties().settings(), scratchSettings(session.properties(), scratch))) {
      for (TableDefinition each : mapped.targets()) {
        agree &= compare(comparison, extract, each);
      }
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
    return agree ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Extract overJdbc(String url, TableDefinition source) {
    Properties login = new Properties();
    Optional.ofNullable(jdbcUser).ifPresent(user -> login.setProperty("user", user));
    Optional.ofNullable(System.getenv(PASSWORD_VARIABLE))
        .ifPresent(password -> login.setProperty("password", password));
    return new JdbcExtract(
        url, login, source, table.csn == null ? OptionalLong.empty() : OptionalLong.of(table.csn));
  }

  /**
   * Staging tables are named after their pipeline, and these must not be taken for the Replicat's.
   */
  private static Settings scratchSettings(HandlerProperties properties, Path folder) {
    return properties
        .withSetting("pipeline", "COMPARE_" + UUID.randomUUID())
        .withSetting("journalDirectory", folder.toString())
        .settings();
  }

  /** Tells whether the mirror agrees in the end. */
  private boolean compare(Comparison comparison, Extract extract, TableDefinition mapped) {
    Comparison.Staged staged;
    try (Progress progress = new Progress("Reading")) {
      staged = comparison.stage(extract, mapped, progress::reach);
    }
    Report report = staged.compare(limit);
    PrintWriter out = command.commandLine().getOut();
    print(report, extract.table().name(), out);
    if (repair) {
      staged.repair(report, table.csn().orElse(null));
      if (!report.agrees()) {
        out.printf("%nAfter the repair:%n");
        report = staged.compare(limit);
        print(report, extract.table().name(), out);
      }
    }
    return report.agrees();
  }

  private static void print(Report report, QualifiedName source, PrintWriter out) {
    out.printf(
        Locale.ROOT,
        "Source %s: %,d rows%nMirror %s: %,d rows%n",
        source,
        report.sourceRows(),
        report.mirror(),
        report.mirrorRows());
    if (report.agrees()) {
      out.println("They agree.");
      return;
    }
    Map<String, Long> counts = new LinkedHashMap<>();
    report.counts().forEach((verdict, count) -> counts.put(verdict.label(), count));
    counts.remove(Verdict.EQUAL.label());
    out.println("They differ: " + tally(counts) + ".");
    if (!report.differingColumns().isEmpty()) {
      out.println("Differing columns: " + tally(report.differingColumns()) + ".");
    }
    if (!report.examples().isEmpty()) {
      out.println();
      printExamples(report, out);
    }
  }

  private static String tally(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(each -> String.format(Locale.ROOT, "%s %,d", each.getKey(), each.getValue()))
        .collect(joining(", "));
  }

  private static void printExamples(Report report, PrintWriter out) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("difference", "STRING"));
    report.keyColumns().forEach(name -> columns.add(new Column(name, "STRING")));
    columns.addAll(
        List.of(
            new Column("in source", "INT64"),
            new Column("in mirror", "INT64"),
            new Column("columns", "STRING")));
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Report.Example example : report.examples()) {
      List<@Nullable String> row = new ArrayList<>();
      row.add(example.verdict().label());
      row.addAll(example.key());
      row.addAll(
          List.of(
              Long.toString(example.inSource()),
              Long.toString(example.inMirror()),
              String.join(", ", example.columns())));
      rows.add(row);
    }
    Format.TABLE.print(columns, rows, out);
  }
}
