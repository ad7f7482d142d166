package io.trailbridge.replay.input;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A table's metadata. Readers reuse one instance for as long as the definition holds.
 *
 * @param pseudoKey whether the table has no unique key, so that GoldenGate marks every column that
 *     is not a large object as a key column
 */
public record TableDefinition(
    QualifiedName name, List<ColumnDefinition> columns, boolean pseudoKey) {

  /** A table whose key is a pseudo key if it marks every column that could be a key, or none. */
  public static TableDefinition of(QualifiedName name, List<ColumnDefinition> columns) {
    if (columns.stream().anyMatch(ColumnDefinition::key)
        && !columns.stream().allMatch(column -> column.key() || column.largeObject())) {
      return new TableDefinition(name, List.copyOf(columns), false);
    }
    return new TableDefinition(name, keyedIf(columns, column -> !column.largeObject()), true);
  }

  /** This table with a unique key of the columns that have exactly these names. */
  public TableDefinition withKey(Collection<String> names) {
    return new TableDefinition(
        name, keyedIf(columns, column -> names.contains(column.name())), false);
  }

  public TableDefinition withName(QualifiedName other) {
    return new TableDefinition(other, columns, pseudoKey);
  }

  /** The index of the column of this name, or else of the only one that differs in case; or -1. */
  public int indexOf(String column) {
    int[] alike =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).name().equalsIgnoreCase(column))
            .toArray();
    return IntStream.of(alike)
        .filter(i -> alike.length == 1 || columns.get(i).name().equals(column))
        .findFirst()
        .orElse(-1);
  }

  private static List<ColumnDefinition> keyedIf(
      List<ColumnDefinition> columns, Predicate<ColumnDefinition> isKey) {
    return columns.stream().map(column -> column.keyedIf(isKey)).toList();
  }
}
