package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.input.json.Entry.Found;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A first reading of a whole capture: its tables, and whether it is in trail order. */
final class Survey {
  private static final int MAX_TABLES = 100_000;

  private final Definitions definitions;
  private final Map<QualifiedName, TypedTable> defined = new HashMap<>();
  private final Map<QualifiedName, TableEvidence> inferred = new LinkedHashMap<>();
  private final PositionOrder order = new PositionOrder();
  private boolean inOrder = true;
  private @Nullable Found newest;

  Survey(Cursor<Entry> entries, Definitions definitions) {
    this.definitions = definitions;
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      if (entry instanceof Found found) {
        notePosition(found);
        noteColumns(found);
      }
    }
  }

  private void notePosition(Found found) {
    TrailPosition position = found.operation().position();
    TrailPosition highest = newest == null ? position : newest.operation().position();
    boolean unset = position.equals(TrailPosition.UNSET);
    if (unset != highest.equals(TrailPosition.UNSET)) {
      throw found
          .place()
          .fault(
              "rows of an initial load, which have no position, are mixed with changes; replay them"
                  + " apart");
    }
    inOrder &= unset || order.admits(found.operation());
    if (position.compareTo(highest) >= 0) {
      newest = found;
    }
  }

  private void noteColumns(Found found) {
    Entry.Operation operation = found.operation();
    QualifiedName name = operation.table();
    if (operation.definition() != null) {
      defined.put(name, new TypedTable(operation.definition()));
    } else if (!defined.containsKey(name) && !inferred.containsKey(name)) {
      if (defined.size() + inferred.size() == MAX_TABLES) {
        throw found.place().fault("the input has more than the limit of " + MAX_TABLES + " tables");
      }
      definitions
          .find(name)
          .ifPresent(table -> defined.put(name, new TypedTable(table.withName(name))));
    }
    TypedTable table = defined.get(name);
    if (table == null) {
      inferred.computeIfAbsent(name, TableEvidence::new).add(operation, found.place());
    } else {
      table.cells(operation.before(), found.place());
      table.cells(operation.after(), found.place());
    }
  }

  boolean inOrder() {
    return inOrder;
  }

  /** The definition that a table has until a record brings its own. */
  TableDefinition initialDefinition(QualifiedName name) {
    TableEvidence evidence = inferred.getOrDefault(name, new TableEvidence(name));
    return definitions
        .find(name)
        .map(table -> table.withName(name))
        .orElseGet(evidence::definition);
  }

  void report(List<InputFile> files, Consumer<String> notices) {
    inferred.values().forEach(table -> notices.accept(table.description()));
    if (newest == null) {
      notices.accept(files.getFirst().name() + ": there are no operations");
    } else if (newest.operation().mark().continues()) {
      notices.accept(newest.place() + ": the capture ends inside a transaction, which is left out");
    }
  }
}
