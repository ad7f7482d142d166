package io.trailbridge.replay.cli;

import io.trailbridge.admin.Status;
import io.trailbridge.change.Counts;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import io.trailbridge.localbq.QueryResult.Column;
import io.trailbridge.pipeline.PipelineStatus;
import io.trailbridge.state.Slot.TableProgress;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description = {
      "Show how far a pipeline and each of its tables are complete.",
      "The exit status is 1 if the pipeline has failed or crashed."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge status --properties properties/stage-and-merge.properties",
      "  trailbridge status --live --properties RBQ.properties --format jsonl"
    })
@SuppressWarnings("NullAway.Init")
final class StatusCommand implements Callable<Integer> {
  private static final List<Column> OF_PIPELINE =
      List.of(
          text("pipeline"),
          text("mode"),
          text("state"),
          number("backlog_bytes"),
          text("waiting_to"),
          text("last_error"));
  private static final List<Column> OF_TABLE =
      Stream.concat(
              Stream.of(
                  text("table"), text("position"), text("source_time"), number("lag_seconds")),
              Stream.of(Counts.Counter.values()).map(counter -> number(word(counter))))
          .toList();

  @Spec CommandSpec command;
  @Mixin Target target;

  @Option(names = "--format", paramLabel = "table|jsonl|csv", description = "Default: table.")
  Format format = Format.TABLE;

  private final Instant now = Instant.now();

  @Override
  public Integer call() {
    Status status;
    try (Target.Session session = target.open()) {
      status = Status.of(session.properties().settings());
    }
    PrintWriter out = command.commandLine().getOut();
    if (format == Format.TABLE) {
      printForReading(status, out);
    } else {
      printRows(status, out);
    }
    return Set.of(Status.Health.FAILED, Status.Health.CRASHED).contains(status.health())
        ? ExitCode.SOFTWARE
        : ExitCode.OK;
  }

  private void printForReading(Status status, PrintWriter out) {
    PipelineStatus details = status.details();
    out.printf("Pipeline %s (%s): %s%n", details.pipeline(), mode(details), word(status.health()));
    if (status.health() == Status.Health.UNKNOWN) {
      out.println(
          "It has not stopped cleanly. If it is running, ask on its host for current figures.");
    }
    details.awaited().forEach(awaited -> out.println("Waiting to " + awaited));
    Optional.ofNullable(details.error()).ifPresent(error -> out.println("Last error: " + error));
    out.printf(Locale.ROOT, "Journal backlog: %,d bytes%n%n", details.backlogBytes());
    Format.TABLE.print(OF_TABLE, tableRows(details, "all tables"), out);
  }

  /** The first row is the whole pipeline's, and has no table. */
  private void printRows(Status status, PrintWriter out) {
    PipelineStatus details = status.details();
    List<@Nullable String> pipeline =
        Arrays.asList(
            details.pipeline(),
            mode(details),
            word(status.health()),
            String.valueOf(details.backlogBytes()),
            details.awaited().isEmpty() ? null : String.join("; ", details.awaited()),
            details.error());
    List<List<@Nullable String>> rows = tableRows(details, null);
    rows.forEach(row -> row.addAll(0, pipeline));
    format.print(Stream.concat(OF_PIPELINE.stream(), OF_TABLE.stream()).toList(), rows, out);
  }

  private List<List<@Nullable String>> tableRows(PipelineStatus details, @Nullable String whole) {
    Mark complete = details.completeUpTo();
    Counts total =
        details.tables().values().stream()
            .map(TableProgress::counts)
            .reduce(new Counts(), Counts::plus);
    List<List<@Nullable String>> rows = new ArrayList<>();
    rows.add(row(whole, complete.position(), complete.time(), total));
    details.tables().entrySet().stream()
        .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
        .forEach(entry -> {
          // A quiet table is complete as far as its pipeline is.
          TableProgress own = entry.getValue();
          rows.add(
              row(
                  entry.getKey().toString(),
                  Position.max(own.watermark(), complete.position()),
                  Collections.max(List.of(own.time(), complete.time())),
                  own.counts()));
        });
    return rows;
  }

  private List<@Nullable String> row(
      @Nullable String table, Position position, Instant time, Counts counts) {
    List<@Nullable String> row = new ArrayList<>();
    row.add(table);
    row.add(position.inTrail() ? "%010d%010d".formatted(position.seqno(), position.rba()) : null);
    row.add(time.equals(Instant.EPOCH) ? null : time.toString());
    row.add(
        time.equals(Instant.EPOCH)
            ? null
            : String.valueOf(Duration.between(time, now).toSeconds()));
    counts.asMap().values().forEach(count -> row.add(count.toString()));
    return row;
  }

  private static String mode(PipelineStatus details) {
    return details.auditLogMode() ? "audit log" : "stage and merge";
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static Column text(String name) {
    return new Column(name, "STRING");
  }

  private static Column number(String name) {
    return new Column(name, "INT64");
  }
}
