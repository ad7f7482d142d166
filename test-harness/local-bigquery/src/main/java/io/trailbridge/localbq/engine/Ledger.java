package io.trailbridge.localbq.engine;

import static java.util.Objects.requireNonNull;

import io.trailbridge.localbq.model.Json;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A sorted map in memory that commits and rolls back with the database. It is stored as a log in
 * which a key's last row counts, because DuckDB appends much faster than it updates.
 */
public final class Ledger<T> {
  private static final long COMPACT_AFTER_CHARACTERS = 4 << 20;

  private final Database database;
  private final String table;
  private final Function<T, String> encoder;
  private final TreeMap<String, T> entries = new TreeMap<>();
  private long written;

  public Ledger(
      Database database,
      String table,
      Function<ObjectNode, T> decoder,
      Function<T, String> encoder) {
    this.database = database;
    this.table = table;
    this.encoder = encoder;
    database.atomically(() -> {
      database.execute("CREATE TABLE IF NOT EXISTS " + table + " (name VARCHAR, json VARCHAR)");
      for (List<@Nullable String> row :
          database.rows("SELECT name, json FROM " + table + " WHERE " + isCurrent())) {
        entries.put(
            requireNonNull(row.get(0)),
            decoder.apply(Json.parseObject(requireNonNull(row.get(1)))));
      }
    });
  }

  static Ledger<ObjectNode> ofJson(Database database, String table) {
    return new Ledger<>(database, table, json -> json, ObjectNode::toString);
  }

  public Optional<T> find(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  public List<T> startingWith(String prefix) {
    return List.copyOf(entries.subMap(prefix, prefix + Character.MAX_VALUE).values());
  }

  public void put(String key, T value) {
    log(key, encoder.apply(value));
    restoreOnRollback(key, entries.put(key, value));
  }

  public void remove(String key) {
    log(key, null);
    restoreOnRollback(key, entries.remove(key));
  }

  private void log(String key, @Nullable String json) {
    written += key.length() + (json == null ? 0 : json.length());
    if (written > COMPACT_AFTER_CHARACTERS) {
      database.execute("DELETE FROM " + table + " WHERE NOT (" + isCurrent() + ")");
      written = 0;
    }
    database.appendRow(table, key, json);
  }

  private String isCurrent() {
    return "json IS NOT NULL AND rowid IN (SELECT max(rowid) FROM " + table + " GROUP BY name)";
  }

  private void restoreOnRollback(String key, @Nullable T before) {
    database.onRollback(() -> entries.compute(key, (_, _) -> before));
  }
}
