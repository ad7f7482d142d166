package io.trailbridge.replay.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.QueryResult;
import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition.Family;
import io.trailbridge.replay.input.sql.SourceTable;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import io.trailbridge.replay.scenario.MirrorCheck;
import io.trailbridge.replay.scenario.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = {
      "Replay a car store's day in both modes, and compare the mirror with its source.",
      "Each run replaces the data in " + DemoCommand.FOLDER + "."
    })
@SuppressWarnings("NullAway.Init")
final class DemoCommand implements Callable<Integer> {
  static final String FOLDER = ".trailbridge/demo";
  private static final String SCRIPT = "test-harness/scenarios/basics/car-store.sql";

  @Spec CommandSpec command;

  /** The project's folder, which the launcher passes on. */
  private final Path home = Path.of(System.getProperty("trailbridge.home", "")).toAbsolutePath();

  @Override
  public Integer call() throws IOException {
    PrintWriter out = command.commandLine().getOut();
    LocalFolder folder = new LocalFolder(Path.of(FOLDER));
    if (Files.exists(folder.path())) {
      MoreFiles.deleteRecursively(folder.path(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
    SqlScript script = new SqlScript(List.of(home.resolve(SCRIPT)), 0);
    out.println("Replaying " + shown(SCRIPT) + " into a local BigQuery.");
    try (LocalBigQuery bigQuery = folder.openOrCreate()) {
      replay("audit-log", script, bigQuery, out);
      replay("stage-and-merge", script, bigQuery, out);

      List<SourceTable> source = script.finalTables();
      out.println("\nThe source table CAR_STORE.ORDERS, as the script leaves it:\n");
      source.stream()
          .filter(table -> table.definition().name().table().equals("ORDERS"))
          .forEach(table -> show(table, out));
      out.println(
          "\nIts audit log has each change once. _missing names what the trail left out:\n");
      show(
          bigQuery,
          "SELECT optype, ORDER_ID, CUSTOMER_ID, PART, QUANTITY, AMOUNT, STATUS, _missing FROM"
              + " CAR_STORE_AUDIT.ORDERS ORDER BY _sequence",
          out);
      out.println("\nIts mirror:\n");
      show(bigQuery, "SELECT * FROM CAR_STORE.ORDERS ORDER BY ORDER_ID", out);

      List<String> differences =
          new MirrorCheck(Warehouse.of(bigQuery), UnaryOperator.identity()).differences(source);
      out.println();
      differences.forEach(out::println);
      if (!differences.isEmpty()) {
        return ExitCode.SOFTWARE;
      }
      out.printf(
          "Mirror and source agree on all %d rows of %d tables.%n",
          source.stream().mapToInt(table -> table.rows().size()).sum(), source.size());
    }
    suggest(out);
    return ExitCode.OK;
  }

  private void replay(String mode, SqlScript script, LocalBigQuery bigQuery, PrintWriter out) {
    Parameters parameters = Parameters.read(home.resolve("replicat/" + mode + ".prm"));
    String file = "properties/" + mode + ".properties";
    HandlerProperties properties =
        HandlerProperties.read(home.resolve(file))
            .forReplicat(parameters.replicatName().orElse(mode));
    Replay.Summary summary =
        Replay.local(properties, bigQuery, Path.of(FOLDER))
            .parameters(parameters, out::println)
            .run(script);
    out.printf(
        "  %d operations in %d transactions through %s%n",
        summary.operations(), summary.transactions(), shown(file));
  }

  private static void show(SourceTable table, PrintWriter out) {
    List<QueryResult.Column> columns =
        table.definition().columns().stream()
            .map(column ->
                new QueryResult.Column(
                    column.name(), column.family() == Family.NUMBER ? "NUMERIC" : "STRING"))
            .toList();
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (List<Cell> row : table.rows()) {
      rows.add(
          row.stream()
              .<@Nullable String>map(cell -> cell instanceof Cell.Text(String text) ? text : null)
              .toList());
    }
    Format.TABLE.print(columns, rows, out);
  }

  private static void show(LocalBigQuery bigQuery, String sql, PrintWriter out) {
    try (QueryResult result = bigQuery.query(sql)) {
      Format.TABLE.print(result.columns(), result, out);
    }
  }

  private void suggest(PrintWriter out) {
    String launcher = shown("trailbridge").replaceFirst("^(?=trailbridge$)", "./");
    out.println("\nTry next:");
    out.println(
        "  "
            + launcher
            + " query --local "
            + FOLDER
            + " 'SELECT * FROM CAR_STORE_AUDIT.CUSTOMERS'");
    out.println(
        "  "
            + launcher
            + " replay --properties "
            + shown("properties/stage-and-merge.properties")
            + " --chaos 7 "
            + shown(SCRIPT));
    out.println("  " + launcher + " --help");
  }

  /** A file of the project, as it would be typed in the current folder. */
  private String shown(String file) {
    Path here = Path.of("").toAbsolutePath();
    Path path = home.resolve(file).normalize();
    return (path.startsWith(here) ? here.relativize(path) : path).toString();
  }
}
