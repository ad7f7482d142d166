package io.trailbridge.schema;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.Fault;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** BigQuery's names for source names. Case is kept, and a forbidden character becomes {@code _}. */
public final class Names {
  /** Oracle's containers are upper case, so one that a wildcard passes through never matches. */
  private static final Pattern PROJECT_ID =
      Pattern.compile("([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]");

  private static final Pattern NOT_IN_DATASET = Pattern.compile("[^A-Za-z0-9_]");
  private static final Pattern NOT_IN_TABLE =
      Pattern.compile("[^\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]");
  private static final Pattern NOT_IN_COLUMN =
      Pattern.compile("[^\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd} &%=+:'<>#|]");
  private static final Pattern RESERVED_PREFIX =
      Pattern.compile(
          "_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER|_FIELD_"
              + "|_CHANGE_(SEQUENCE_NUMBER|TYPE|TIMESTAMP)",
          Pattern.CASE_INSENSITIVE);

  private Names() {}

  public static TableRef table(SourceName name, String defaultProject, Settings settings) {
    String dataset = requireNonNullElse(settings.target().datasetId(), name.schema());
    if (dataset.isEmpty()) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          "Table %s has no schema to name a dataset after. Give its TARGET one, or set %sdatasetId."
              .formatted(name, settings.pipeline().keyPrefix()));
    }
    return new TableRef(
        PROJECT_ID.matcher(name.catalog()).matches() ? name.catalog() : defaultProject,
        NOT_IN_DATASET.matcher(dataset).replaceAll("_"),
        NOT_IN_TABLE.matcher(name.table()).replaceAll("_"));
  }

  public static TableRef history(TableRef mirror) {
    return mirror.sibling(mirror.table() + "_history");
  }

  /** The target of a source column, which a {@code name.COLUMN} setting may give. */
  public static String column(String source, TableOptions options) {
    return legal(lookUp(options.names(), source).orElse(source));
  }

  /** The key of a per-table setting, for messages. */
  public static String setting(SourceName table, String option) {
    return "trailbridge.table." + table.schemaAndTable() + "." + option;
  }

  /** The form in which BigQuery compares column names. */
  public static String folded(String column) {
    return column.toLowerCase(Locale.ROOT);
  }

  static String legal(String column) {
    String name = NOT_IN_COLUMN.matcher(column).replaceAll("_");
    return RESERVED_PREFIX.matcher(name).lookingAt() ? "x" + name : name;
  }

  /** Each column's entry. One that spells a column is not also for its twin in another case. */
  static <T> Map<String, T> resolve(Map<String, T> byColumn, List<String> columns) {
    Set<String> spelt =
        columns.stream()
            .filter(byColumn::containsKey)
            .map(Names::folded)
            .collect(Collectors.toSet());
    Map<String, T> resolved = new HashMap<>();
    for (String column : columns) {
      if (byColumn.containsKey(column) || !spelt.contains(folded(column))) {
        lookUp(byColumn, column).ifPresent(entry -> resolved.put(column, entry));
      }
    }
    return resolved;
  }

  /** Finds a column's entry as spelt, else in any case. */
  static <T> Optional<T> lookUp(Map<String, T> byColumn, String column) {
    return Optional.ofNullable(byColumn.get(column))
        .or(() ->
            byColumn.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(column))
                .map(Map.Entry::getValue)
                .findFirst());
  }
}
