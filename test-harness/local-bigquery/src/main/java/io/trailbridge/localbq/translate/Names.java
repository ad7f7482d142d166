package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.ServiceException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a FROM clause offers: its columns, and the aliases of its items. */
final class Names {
  static final Names NONE = new Names(List.of(), List.of(), Map.of());

  /** An aliased FROM item. One that unnests an array is its element too. */
  record Range(Names names, @Nullable Column element) {}

  private final List<Column> columns;
  private final List<Column> hidden;
  private final Map<String, Range> ranges;
  private final Map<String, List<Column>> byName;

  private Names(List<Column> columns, List<Column> hidden, Map<String, Range> ranges) {
    this.columns = columns;
    this.hidden = hidden;
    this.ranges = ranges;
    this.byName =
        Stream.concat(columns.stream(), hidden.stream())
            .collect(Collectors.groupingBy(c -> key(c.name())));
  }

  /** The names of one item. Hidden columns are left out of {@code *}. */
  static Names of(List<Column> columns, List<Column> hidden) {
    return new Names(columns, hidden, Map.of());
  }

  Names aliased(@Nullable String alias, @Nullable Column element) {
    return alias == null
        ? this
        : new Names(columns, hidden, Map.of(key(alias), new Range(this, element)));
  }

  Names join(Names right) {
    return join(right, Stream.concat(columns.stream(), right.columns.stream()).toList());
  }

  Names join(Names right, List<Column> joined) {
    Map<String, Range> all = new HashMap<>(ranges);
    right.ranges.forEach((alias, range) -> {
      if (all.put(alias, range) != null) {
        throw ServiceException.invalidQuery(
            "Duplicate table alias " + alias + " in the same FROM clause");
      }
    });
    return new Names(joined, Stream.concat(hidden.stream(), right.hidden.stream()).toList(), all);
  }

  List<Column> columns() {
    return columns;
  }

  @Nullable Range range(String alias) {
    return ranges.get(key(alias));
  }

  @Nullable Column column(String name) {
    List<Column> found = byName.get(key(name));
    if (found != null
        && found.stream().anyMatch(c -> !c.value().sql().equals(found.getFirst().value().sql()))) {
      throw ServiceException.invalidQuery("Column name " + name + " is ambiguous");
    }
    return found == null ? null : found.getFirst();
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
