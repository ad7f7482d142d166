package io.trailbridge.replay.input.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.TrailEvent;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Oracle-style scripts as a trail with full images. Positions, commit numbers and times depend only
 * on the statements before them, so a script that grows at its end is a trail that grows.
 */
public final class SqlScript implements Input {
  private final List<Supplier<StatementReader>> parts;
  private final int trailEpoch;

  private SqlScript(int trailEpoch, List<Supplier<StatementReader>> parts) {
    this.parts = parts;
    this.trailEpoch = trailEpoch;
  }

  /** Files that run in turn on one database. A higher epoch commits later than any lower one. */
  public SqlScript(List<Path> files, int trailEpoch) {
    this(
        trailEpoch,
        files.stream().<Supplier<StatementReader>>map(file -> () -> open(file)).toList());
  }

  /** A script held in memory. */
  public static SqlScript of(String text) {
    return of("script", text);
  }

  /** A script held in memory, with the name that messages give it. */
  public static SqlScript of(String name, String text) {
    return new SqlScript(
        0, List.of(() -> new StatementReader(name, new BufferedReader(new StringReader(text)))));
  }

  /** The same statements, as the trail of another epoch. */
  public SqlScript inEpoch(int epoch) {
    return new SqlScript(epoch, parts);
  }

  @Override
  @MustBeClosed
  public Stream<TrailEvent> events() {
    return Cursor.stream(new ScriptRun(parts, trailEpoch));
  }

  /** The tables that the script leaves behind: a model of the right mirror. */
  public List<SourceTable> finalTables() {
    try (ScriptRun run = new ScriptRun(parts, trailEpoch)) {
      return run.finalTables();
    }
  }

  private static StatementReader open(Path path) {
    InputFile file = InputFile.of(path);
    return new StatementReader(
        file.name(), new BufferedReader(new InputStreamReader(file.open(), UTF_8.newDecoder())));
  }
}
