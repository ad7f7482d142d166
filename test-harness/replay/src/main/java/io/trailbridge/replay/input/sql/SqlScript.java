package io.trailbridge.replay.input.sql;

import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TrailEvent;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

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

  public static boolean isScript(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".sql");
  }

  /** The same statements, as the trail of another epoch. */
  public SqlScript inEpoch(int epoch) {
    return new SqlScript(epoch, parts);
  }

  @Override
  public Stream<TrailEvent> events() {
    ScriptRun run = new ScriptRun(parts, trailEpoch);
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(run, Spliterator.ORDERED), false)
        .onClose(run::close);
  }

  /** The tables that the script leaves behind: a model of the right mirror. */
  public List<SourceTable> finalTables() {
    try (ScriptRun run = new ScriptRun(parts, trailEpoch)) {
      run.forEachRemaining(_ -> {});
      return run.tables();
    }
  }

  private static StatementReader open(Path file) {
    try {
      return new StatementReader(file.toString(), Files.newBufferedReader(file));
    } catch (NoSuchFileException e) {
      throw new InputException(file.toString(), "there is no such file", e);
    } catch (IOException e) {
      throw new InputException(file.toString(), "cannot be read: " + e, e);
    }
  }
}
