package io.trailbridge.replay.deploy;

import com.google.cloud.bigquery.Table;
import io.trailbridge.bigquery.Clients;
import io.trailbridge.config.Settings;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.cli.Main;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A properties file whose endpoints are a local BigQuery, and the commands that act on it. */
record Deployment(HandlerProperties properties, LocalBigQuery bigQuery, Path folder) {
  static final Path ROOT = Path.of("../..");
  static final String PROJECT = "my-project";

  record Output(int status, String out, String err) {}

  static Deployment of(LocalBigQuery bigQuery, Path folder) {
    return new Deployment(
        HandlerProperties.minimal().withSetting("projectId", PROJECT).forReplicat("RBQ"),
        bigQuery,
        folder);
  }

  /** Adds a property: by its whole key, or by its name under the handler's prefix. */
  Deployment with(String key, String value) {
    return new Deployment(
        key.contains(".") ? properties.with(key, value) : properties.withSetting(key, value),
        bigQuery,
        folder);
  }

  Replay replay() {
    return Replay.local(properties, bigQuery, folder);
  }

  Replay.Summary replay(String script) {
    return replay().run(SqlScript.of(script));
  }

  Settings settings() {
    return properties.local(bigQuery, folder).settings();
  }

  Output command(String... arguments) {
    Path file = folder.resolve("deployment.properties");
    try (Writer writer = Files.newBufferedWriter(file)) {
      properties.local(bigQuery, folder).toProperties().store(writer, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all =
        Stream.concat(Stream.of(arguments), Stream.of("--live", "--properties", file.toString()))
            .toArray(String[]::new);
    return new Output(
        Main.run(new PrintWriter(out), new PrintWriter(err), all), out.toString(), err.toString());
  }

  /** Each row's values, with spaces between them. */
  List<String> rows(String sql) {
    return bigQuery.rows(sql).stream().map(row -> String.join(" ", row)).toList();
  }

  Table table(String dataset, String name) {
    try (Clients clients = Clients.open(settings().connection())) {
      return clients.bigQuery().getTable(dataset, name);
    }
  }
}
