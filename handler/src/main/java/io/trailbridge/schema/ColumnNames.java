package io.trailbridge.schema;

import io.trailbridge.change.Fault;
import io.trailbridge.change.SourceName;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out one table's column names. No two are equal as BigQuery compares them, and a name that
 * the handler's own column already has in the table is never given to a source column.
 */
final class ColumnNames {
  private final SourceName table;

  private final Map<String, String> holders = new HashMap<>();
  private final Map<String, String> earlierMeta = new HashMap<>();

  private final Map<OwnColumn, String> earlierOwn;

  ColumnNames(SourceName table, @Nullable Shape previous) {
    this.table = table;

    this.earlierOwn = previous == null ? Map.of() : previous.own();
    if (previous != null) {
      previous.columns().stream()
          .filter(column -> !column.fromSource())
          .forEach(column -> earlierMeta.put(column.origin(), column.name()));
    }
    Stream.concat(earlierMeta.values().stream(), earlierOwn.values().stream())
        .forEach(name -> holders.put(Names.folded(name), "the meta column " + name));
  }

  /** Reserves the names of a shape's source columns, but for some. */
  ColumnNames keeping(Shape shape, Set<String> except) {
    shape.columns().stream()
        .filter(column -> column.fromSource() && !except.contains(column.origin()))
        .forEach(column -> holders.put(Names.folded(column.name()), "column " + column.origin()));
    return this;
  }

  String forSource(String column, String wanted) {
    String name = Names.legal(wanted);
    String holder = holders.putIfAbsent(Names.folded(name), "column " + column);
    if (holder != null) {
      throw new Fault(
          Fault.Kind.NAME_CLASH,
          "In table %s, %s and column %s would both be %s in BigQuery. Give one another name with %s=NAME."
              .formatted(table, holder, column, name, Names.setting(table, "name." + column)));
    }
    return name;
  }

  String forMeta(String wanted) {
    String earlier = earlierMeta.remove(wanted);
    return earlier != null ? earlier : free(wanted);
  }

  String forOwn(OwnColumn column) {
    String earlier = earlierOwn.get(column);
    return earlier != null ? earlier : free(column.usualName());
  }

  private String free(String wanted) {
    String name = Names.legal(wanted);
    while (holders.putIfAbsent(Names.folded(name), "the meta column " + name) != null) {
      name = Names.legal("_" + name);
    }
    return name;
  }
}
