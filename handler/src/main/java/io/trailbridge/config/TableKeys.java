package io.trailbridge.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trailbridge.config.TableOptions.Partitioning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code trailbridge.table.PATTERN.OPTION} settings. */
final class TableKeys {
  static final String PREFIX = "trailbridge.table.";
  static final Section SECTION = new Section("Options for single tables");

  static final Setting<Partitioning> PARTITION_BY =
      SECTION.declare(
          "partitionBy",
          TableKeys::partitioning,
          "audit log: `DAY()`; mirror: `none`",
          "For a new table: `COLUMN` (by day), `HOUR(COLUMN)`, `DAY(COLUMN)`, `MONTH(COLUMN)`,"
              + " `YEAR(COLUMN)`, the same with empty brackets for ingestion time, `RANGE(COLUMN,"
              + " START, END, INTERVAL)` or `none`.");
  static final Setting<List<String>> CLUSTER_BY =
      SECTION.declare(
          "clusterBy",
          TableKeys::clustering,
          "mirror: the key",
          "For a new table: up to four columns, with commas, or `none`.");
  static final Setting<Map<String, String>> LABELS =
      SECTION.declare(
          "labels", TableKeys::labels, "none", "For a new table, as in `team=sales,tier=gold`.");
  static final Setting<String> KMS_KEY =
      SECTION.declare(
          "kmsKey",
          Syntax.KMS_KEY,
          "the handler's `kmsKey`",
          "The Cloud KMS key of a new table and of its staging tables.");
  static final Setting<Boolean> HISTORY =
      SECTION.declare(
          "history",
          Syntax.BOOLEAN,
          "false",
          "Keeps every version of each row in a second table beside the mirror.");
  static final Setting<ColumnType> TYPE =
      SECTION.declare(
          "type.COLUMN",
          Syntax.choice(types()),
          "by the source type",
          "The BigQuery type of a new column: "
              + Stream.of(ColumnType.values()).map(type -> "`" + type + "`").collect(joining(", "))
              + ".");
  static final Setting<String> NAME =
      SECTION.declare(
          "name.COLUMN", Syntax.TEXT, "the source name", "The column's name in BigQuery.");

  private static final Pattern KEY = Pattern.compile("([^.]+)\\.([^.]+)\\.([^.]+)(?:\\.(.+))?");
  private static final Pattern BY_TIME =
      Pattern.compile("(?i)(HOUR|DAY|DATE|MONTH|YEAR) *\\(([^(),]*)\\)");
  private static final Pattern BY_RANGE =
      Pattern.compile(
          "(?i)RANGE *\\(([^,]+), *(-?\\d{1,18}) *, *(-?\\d{1,18}) *, *(\\d{1,18}) *\\)");
  private static final int MAX_PARTITIONS = 10_000;

  private TableKeys() {}

  static boolean isOption(String name) {
    return option(name).isPresent();
  }

  private static Optional<Setting<?>> option(String name) {
    return SECTION.settings().stream()
        .filter(option -> option.name().equalsIgnoreCase(name))
        .findFirst();
  }

  static TableRules read(Given given) {
    List<TableRules.Rule> rules = new ArrayList<>();
    for (String key : given.keys()) {
      if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        rule(given, key).ifPresent(rules::add);
      }
    }
    return new TableRules(rules);
  }

  private static Optional<TableRules.Rule> rule(Given given, String key) {
    Matcher parts = KEY.matcher(key.substring(PREFIX.length()));
    if (!parts.matches()) {
      given.problem(
          key
              + " must look like "
              + PREFIX
              + "SCHEMA.TABLE.OPTION, where * stands for any characters. *.* matches every table.");
      return Optional.empty();
    }
    String column = parts.group(4);
    String name = parts.group(3) + (column == null ? "" : ".COLUMN");
    Optional<Setting<?>> option = option(name);
    if (option.isEmpty()) {
      List<String> options = SECTION.settings().stream().map(Setting::name).toList();
      given.problem(
          "%s has no known option after SCHEMA.TABLE. The options are %s.%s"
              .formatted(key, String.join(", ", options), Spelling.suggestion(name, options)));
      return Optional.empty();
    }
    return given
        .find(key, option.get().syntax())
        .map(value ->
            new TableRules.Rule(
                key,
                parts.group(1),
                parts.group(2),
                option.get(),
                requireNonNullElse(column, ""),
                value));
  }

  private static Map<String, ColumnType> types() {
    Map<String, ColumnType> types =
        new HashMap<>(
            Map.of(
                "INTEGER",
                ColumnType.INT64,
                "FLOAT",
                ColumnType.FLOAT64,
                "BOOLEAN",
                ColumnType.BOOL));
    Stream.of(ColumnType.values()).forEach(type -> types.put(type.name(), type));
    return types;
  }

  private static Partitioning partitioning(String text) {
    if (text.equalsIgnoreCase("none")) {
      return new TableOptions.Unpartitioned();
    }
    Matcher range = BY_RANGE.matcher(text);
    if (range.matches()) {
      long start = Long.parseLong(range.group(2));
      long end = Long.parseLong(range.group(3));
      long interval = Long.parseLong(range.group(4));
      if (end <= start || interval == 0 || (end - start - 1) / interval >= MAX_PARTITIONS) {
        throw new BadValue("must make from 1 to 10,000 partitions");
      }
      return new TableOptions.ByRange(range.group(1).strip(), start, end, interval);
    }
    Matcher time = BY_TIME.matcher(text.contains("(") ? text : "DAY(" + text + ")");
    if (!time.matches()) {
      throw new BadValue(
          "must be a column, MONTH(COLUMN) or the like, RANGE(COLUMN, START, END, INTERVAL) or"
              + " none");
    }
    String column = time.group(2).strip();
    return new TableOptions.ByTime(
        column.matches("(?i)(_PARTITION(TIME|DATE))?") ? null : column,
        time.group(1).toUpperCase(Locale.ROOT).replace("DATE", "DAY"));
  }

  private static List<String> clustering(String text) {
    return text.equalsIgnoreCase("none")
        ? List.of()
        : Syntax.LIST
            .where(
                columns -> columns.size() <= 4 && Set.copyOf(columns).size() == columns.size(),
                "must name at most four columns, each once")
            .parse(text);
  }

  private static Map<String, String> labels(String text) {
    Pattern label =
        Pattern.compile(
            "([\\p{Ll}\\p{Lo}][\\p{Ll}\\p{Lo}\\p{N}_-]{0,62})(?: *[=:]"
                + " *([\\p{Ll}\\p{Lo}\\p{N}_-]{0,63}))?");
    Map<String, String> labels = new TreeMap<>();
    for (String entry : Syntax.LIST.parse(text)) {
      Matcher parts = label.matcher(entry);
      if (!parts.matches()) {
        throw new BadValue(
            "must be key=value pairs with commas. BigQuery allows up to 63 lower-case letters,"
                + " digits, dashes and underscores in each, and a key starts with a letter");
      }
      labels.put(parts.group(1), requireNonNullElse(parts.group(2), ""));
    }
    if (labels.size() > 60) {
      throw new BadValue("must have at most 60 labels, which leaves room for the handler's own");
    }
    return labels;
  }
}
