package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Commit;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.json.Entry.Mark;
import io.trailbridge.replay.input.json.Entry.Operation;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Groups entries into source transactions. It reads one entry ahead, and {@code open} is the commit
 * of the transaction that the next operation continues, if there is one.
 */
final class JsonEvents implements Cursor<TrailEvent> {
  private final Cursor<Entry> entries;
  private final Function<QualifiedName, TableDefinition> initialDefinitions;
  private final Map<QualifiedName, TypedTable> tables = new HashMap<>();
  private boolean started;
  private @Nullable Entry ahead;
  private @Nullable Commit open;

  JsonEvents(Cursor<Entry> entries, Function<QualifiedName, TableDefinition> initialDefinitions) {
    this.entries = entries;
    this.initialDefinitions = initialDefinitions;
  }

  @Override
  public @Nullable TrailEvent next() {
    Entry entry = started ? ahead : entries.next();
    started = true;
    ahead = entry == null ? null : entries.next();
    return switch (entry) {
      case Entry.Found found -> change(found);
      case Entry.Statement statement -> statement.ddl();
      case null -> {
        boolean unfinished = open != null;
        open = null;
        yield unfinished ? new TrailEvent.Rollback() : null;
      }
    };
  }

  private TrailEvent change(Entry.Found found) {
    Operation operation = found.operation();
    if (operation.definition() != null) {
      tables.put(operation.table(), new TypedTable(operation.definition()));
    }
    TypedTable table =
        tables.computeIfAbsent(
            operation.table(), name -> new TypedTable(initialDefinitions.apply(name)));
    Commit commit = carriedForward(operation.commit());
    boolean last =
        switch (ahead) {
          case Entry.Found next -> isBoundary(operation, commit, next.operation());
          case Entry.Statement _ -> true;
          case null -> !operation.mark().continues();
        };
    open = last ? null : commit;
    return new TrailEvent.RowChange(
        table.definition(),
        operation.kind(),
        operation.position(),
        commit,
        last,
        table.cells(operation.before(), found.place()),
        table.cells(operation.after(), found.place()),
        operation.tokens());
  }

  /** Tokens name the commit only on a transaction's first operation. */
  private Commit carriedForward(Commit own) {
    return open == null || isIdentified(own) ? own : new Commit(own.time(), open.csn(), open.xid());
  }

  private static boolean isBoundary(Operation operation, Commit commit, Operation next) {
    if (operation.position().equals(next.position())
        && !next.position().equals(TrailPosition.UNSET)) {
      return false;
    } else if (operation.mark().ends() || next.mark().begins()) {
      return true;
    } else if (isIdentified(next.commit())) {
      return !Objects.equals(commit.xid(), next.commit().xid())
          || !Objects.equals(commit.csn(), next.commit().csn());
    }
    return operation.mark() == Mark.UNKNOWN && !commit.time().equals(next.commit().time());
  }

  private static boolean isIdentified(Commit commit) {
    return commit.csn() != null || commit.xid() != null;
  }

  @Override
  public void close() {
    entries.close();
  }
}
