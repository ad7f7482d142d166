package io.trailbridge.replay.params;

import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent.Kind;
import java.util.List;
import java.util.Set;

/**
 * One MAP, with the directives that were in force where it stands.
 *
 * @param keyColumns its KEYCOLS, or none
 * @param delivered the kinds of change that reach the target
 */
record MapStatement(
    String place,
    NamePattern source,
    NamePattern target,
    List<String> keyColumns,
    Set<Kind> delivered,
    boolean insertAllRecords) {

  TableDefinition targetOf(TableDefinition table) {
    TableDefinition renamed = table.withName(target.targetOf(table.name()));
    return keyColumns.isEmpty()
        ? renamed
        : renamed.withKey(keyColumns.stream().map(key -> columnOf(table, key)).toList());
  }

  private String columnOf(TableDefinition table, String key) {
    int index = table.indexOf(key);
    if (index < 0) {
      throw new InputException(
          place,
          "KEYCOLS names %s, but the columns of %s are %s"
              .formatted(
                  key,
                  table.name(),
                  table.columns().stream().map(ColumnDefinition::name).collect(joining(", "))));
    }
    return table.columns().get(index).name();
  }
}
