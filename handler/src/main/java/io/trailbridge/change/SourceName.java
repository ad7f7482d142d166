package io.trailbridge.change;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's name as Replicat gives it, after {@code MAP}. A part that it lacks is empty. */
public record SourceName(String catalog, String schema, String table) {
  /** Splits a dotted name whose parts may be quoted. */
  public static SourceName parse(String name) {
    List<String> parts = new ArrayList<>(List.of("", "", ""));
    Matcher part = Pattern.compile("\"([^\"]*)\"|`([^`]*)`|([^.]+)").matcher(name);
    while (part.find()) {
      parts.add(requireNonNullElse(part.group(1), requireNonNullElse(part.group(2), part.group())));
    }
    int count = parts.size();
    return new SourceName(parts.get(count - 3), parts.get(count - 2), parts.get(count - 1));
  }

  /** The name by which settings and commands refer to the table. */
  public String schemaAndTable() {
    return schema.isEmpty() ? table : schema + "." + table;
  }

  @Override
  public String toString() {
    return catalog.isEmpty() ? schemaAndTable() : catalog + "." + schemaAndTable();
  }
}
