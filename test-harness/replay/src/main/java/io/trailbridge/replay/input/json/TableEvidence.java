package io.trailbridge.replay.input.json;

import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.json.JsonRecords.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the operations on a table without a definition show of its columns and key. */
final class TableEvidence {
  private static final int MAX_COLUMNS = 10_000;

  private final QualifiedName name;
  private final Map<String, ColumnEvidence> columns = new LinkedHashMap<>();
  private List<String> keys = List.of();
  private @Nullable Place keysAt;

  TableEvidence(QualifiedName name) {
    this.name = name;
  }

  void add(Entry.Operation operation, Place place) {
    operation.before().forEach(this::add);
    operation.after().forEach(this::add);
    if (keys.isEmpty()) {
      keys = operation.primaryKeys();
      keysAt = place;
    } else if (!operation.primaryKeys().isEmpty() && !operation.primaryKeys().equals(keys)) {
      throw place.fault(
          "the key of %s changes from %s to %s; replay the parts before and from here one after the other"
              .formatted(name, keys, operation.primaryKeys()));
    }
    if (columns.size() > MAX_COLUMNS) {
      throw place.fault(name + " has more than the limit of " + MAX_COLUMNS + " columns");
    }
  }

  private void add(String column, Json.Scalar value) {
    columns.computeIfAbsent(column, _ -> new ColumnEvidence()).add(value);
  }

  TableDefinition definition() {
    if (keysAt != null && !columns.isEmpty() && !columns.keySet().containsAll(keys)) {
      throw keysAt.fault(
          "primary_keys is %s, but the columns of %s are %s"
              .formatted(keys, name, columns.keySet()));
    }
    return TableDefinition.of(
        name,
        columns.entrySet().stream()
            .map(column -> column.getValue().definition(column.getKey(), keys))
            .toList());
  }

  String description() {
    String types =
        columns.entrySet().stream()
            .map(column -> column.getKey() + " " + column.getValue().description())
            .collect(joining("; "));
    String key =
        definition().pseudoKey()
            ? "No unique key is known; KEYCOLS in --params can name one"
            : "Key: " + String.join(", ", keys);
    return "Inferred the types of %s from its values (--defs gives exact ones): %s. %s"
        .formatted(name, types, key);
  }
}
