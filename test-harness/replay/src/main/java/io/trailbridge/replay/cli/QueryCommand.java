package io.trailbridge.replay.cli;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.QueryResult;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "query",
    description = "Run a GoogleSQL SELECT on the local BigQuery.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge query 'SELECT * FROM CAR_STORE.ORDERS'",
      "  trailbridge query --local out --format csv 'SELECT * FROM HR.JOBS' > jobs.csv"
    })
@SuppressWarnings("NullAway.Init")
final class QueryCommand implements Runnable {
  @Spec CommandSpec command;

  @Option(
      names = "--local",
      paramLabel = "DIR",
      description = "The folder that replay was given. Default: " + LocalFolder.DEFAULT)
  Path local = Path.of(LocalFolder.DEFAULT);

  @Option(names = "--format", paramLabel = "table|jsonl|csv", description = "Default: table.")
  Format format = Format.TABLE;

  @Parameters(paramLabel = "SQL", description = "The query. A table's name needs no project.")
  String sql;

  @Override
  public void run() {
    try (LocalBigQuery bigQuery = new LocalFolder(local).open();
        QueryResult result = bigQuery.query(sql)) {
      format.print(result.columns(), result, command.commandLine().getOut());
    }
  }
}
