package io.trailbridge.replay.workload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.Abend;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import io.trailbridge.replay.scenario.MirrorCheck;
import io.trailbridge.replay.scenario.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assertions;

/** A source whose script grows, its BigQuery, and an operator who does what the messages say. */
final class Deployment implements AutoCloseable {
  final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  private final Path directory;
  private final StringBuilder script = new StringBuilder();
  private HandlerProperties properties = HandlerProperties.minimal();
  private UnaryOperator<Replay> habits = UnaryOperator.identity();

  Deployment(Path directory) {
    this.directory = directory;
  }

  /** Takes {@code KEY=VALUE} as a message spells it, or with a handler setting's bare name. */
  Deployment set(String setting) {
    String[] parts = setting.split("=", 2);
    properties =
        parts[0].contains(".")
            ? properties.with(parts[0], parts[1])
            : properties.withSetting(parts[0], parts[1]);
    return this;
  }

  Deployment with(UnaryOperator<Replay> newHabits) {
    habits = newHabits;
    return this;
  }

  Deployment source(String sql) {
    script.append(sql).append(";\nCOMMIT;\n");
    return this;
  }

  /** Gives the handler's last report. */
  String replay() {
    return habits
        .apply(Replay.local(properties, bigQuery, directory))
        .run(SqlScript.of(script.toString()))
        .status();
  }

  /** Gives the message. */
  String replayUntilStopped() {
    return Assertions.assertThrows(Abend.class, this::replay).getMessage();
  }

  /** Runs the statements that a message prints, each at the start of a line. */
  void runStatementsIn(String message) {
    List<String> statements =
        Pattern.compile("(?m)^ *((?:CREATE|DROP|ALTER|UPDATE|DELETE) .*);$")
            .matcher(message)
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(statements).as(message).isNotEmpty();
    statements.forEach(bigQuery::execute);
  }

  void acceptDdlIn(String message) {
    set("acceptDdl=" + message.replaceFirst("(?s).*Then add (\\w+) to .*", "$1"));
  }

  /** Each row's values, with blanks between. */
  List<String> rows(String query) {
    return bigQuery.rows(query).stream()
        .map(row -> row.stream().map(String::valueOf).collect(joining(" ")))
        .toList();
  }

  void assertMirrored() {
    assertThat(
            new MirrorCheck(Warehouse.of(bigQuery), schema -> schema)
                .differences(SqlScript.of(script.toString()).finalTables()))
        .isEmpty();
  }

  @Override
  public void close() {
    bigQuery.close();
  }
}
