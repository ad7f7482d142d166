package io.trailbridge.config;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The per-table settings. */
public final class TableRules {

  /** One {@code trailbridge.table} property. */
  static final class Rule {
    private final String key;
    private final Pattern schema;
    private final Pattern table;
    private final int specificity;
    private final Setting<?> option;
    private final String column;
    private final Object value;

    Rule(String key, String schema, String table, Setting<?> option, String column, Object value) {
      this.key = key;
      this.schema = wildcard(schema);
      this.table = wildcard(table);
      String pattern = schema + table;
      this.specificity =
          pattern.contains("*") ? pattern.replace("*", "").length() : Integer.MAX_VALUE;
      this.option = option;
      this.column = column;
      this.value = value;
    }

    private static Pattern wildcard(String name) {
      return Pattern.compile(
          Stream.of(name.split("\\*+", -1)).map(Pattern::quote).collect(joining(".*")),
          Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    private boolean matches(String schemaName, String tableName) {
      return schema.matcher(schemaName).matches() && table.matcher(tableName).matches();
    }
  }

  /** Least specific first, so that later rules override. */
  private final List<Rule> rules;

  TableRules(List<Rule> rules) {
    this.rules = rules.stream().sorted(Comparator.comparingInt(rule -> rule.specificity)).toList();
  }

  /** The options of every pattern that matches; the more specific pattern wins. */
  public TableOptions optionsFor(String schema, String table) {
    List<Rule> matching = rules.stream().filter(rule -> rule.matches(schema, table)).toList();
    Map<String, String> labels = new TreeMap<>();
    for (Rule rule : matching) {
      labels.putAll(values(List.of(rule), TableKeys.LABELS).getOrDefault("", Map.of()));
    }
    return new TableOptions(
        values(matching, TableKeys.PARTITION_BY).get(""),
        values(matching, TableKeys.CLUSTER_BY).get(""),
        Collections.unmodifiableMap(labels),
        values(matching, TableKeys.KMS_KEY).get(""),
        values(matching, TableKeys.HISTORY).getOrDefault("", false),
        values(matching, TableKeys.TYPE),
        values(matching, TableKeys.NAME));
  }

  /** The keys of all per-table properties. */
  public List<String> keys() {
    return rules.stream().map(rule -> rule.key).toList();
  }

  /** The keys of the properties that apply to a table or to one of its columns. */
  public List<String> keysFor(String schema, String table, List<String> columns) {
    return rules.stream()
        .filter(rule -> rule.matches(schema, table))
        .filter(rule ->
            rule.column.isEmpty() || columns.stream().anyMatch(rule.column::equalsIgnoreCase))
        .map(rule -> rule.key)
        .toList();
  }

  /** The winning value for each column; an option of the whole table has the empty column. */
  @SuppressWarnings("unchecked") // A rule's value was parsed by its option's syntax.
  private static <T> Map<String, T> values(List<Rule> matching, Setting<T> option) {
    List<Rule> winners = new ArrayList<>();
    for (Rule rule : matching) {
      if (rule.option.equals(option)) {
        winners.removeIf(other ->
            other.specificity < rule.specificity && other.column.equalsIgnoreCase(rule.column));
        winners.add(rule);
      }
    }
    Map<String, T> byColumn = new TreeMap<>();
    winners.forEach(rule -> byColumn.put(rule.column, (T) rule.value));
    return Collections.unmodifiableMap(byColumn);
  }
}
