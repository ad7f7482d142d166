package io.trailbridge.pipeline;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceName;
import io.trailbridge.state.PipelineFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * DDL that waits for the next operation. DDL has neither position nor commit number, so when it
 * opens a run, or follows a load, only that operation can tell whether its table has it already.
 * The statements are on disk, since Replicat's checkpoint may pass them.
 */
final class HeldDdl {
  private static final String FILE = "held-ddl.json";

  /**
   * One statement.
   *
   * @param after the operation before it, if this run had seen one
   */
  record Statement(SourceName table, String text, @Nullable Position after) {}

  record Stored(List<Statement> statements) {}

  private final PipelineFolder folder;
  private final List<Statement> statements = new ArrayList<>();

  /** Those of an earlier run, which Replicat may deliver again. */
  private final List<Statement> inherited = new ArrayList<>();

  HeldDdl(PipelineFolder folder, Supplier<String> recovery) {
    this.folder = folder;
    Path file = folder.path().resolve(FILE);
    if (Files.exists(file)) {
      statements.addAll(
          folder
              .read(FILE, Stored.class)
              .orElseThrow(() ->
                  new Fault(
                      Fault.Kind.JOURNAL_DAMAGED,
                      "%s is damaged. The trail still has its statements. %s"
                          .formatted(file, recovery.get())))
              .statements());
    }
    inherited.addAll(statements);
  }

  boolean isEmpty() {
    return statements.isEmpty();
  }

  boolean anyMatch(Predicate<Statement> test) {
    return statements.stream().anyMatch(test);
  }

  void add(Statement statement) {
    for (Statement earlier : inherited) {
      if (earlier.table.equals(statement.table) && earlier.text.equals(statement.text)) {
        inherited.remove(earlier);
        return;
      }
    }
    statements.add(statement);
    folder.write(FILE, new Stored(statements));
  }

  /** Passes on the statements that come before a position. Replicat will deliver the rest again. */
  void release(Position next, Consumer<Statement> action) {
    statements.stream()
        .filter(held -> held.after == null || next.isAfter(held.after))
        .forEach(action);
    statements.clear();
    inherited.clear();
    folder.write(FILE, new Stored(statements));
  }
}
