package io.trailbridge.state;

import io.trailbridge.change.TableRef;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Rows to write to the state table together. */
public final class Update {
  /** A row's key. The pipeline's own rows have an empty name. */
  record Key(Slot<?> slot, String name) {}

  /** Empty deletes the row. */
  final Map<Key, Optional<Object>> rows = new LinkedHashMap<>();

  public <T> Update put(Slot<T> slot, T value) {
    rows.put(new Key(slot, ""), Optional.of(value));
    return this;
  }

  public <T> Update put(Slot<T> slot, TableRef table, T value) {
    rows.put(new Key(slot, table.toString()), Optional.of(value));
    return this;
  }

  public Update remove(Slot<?> slot, TableRef table) {
    rows.put(new Key(slot, table.toString()), Optional.empty());
    return this;
  }

  public Update putAll(Update other) {
    rows.putAll(other.rows);
    return this;
  }
}
