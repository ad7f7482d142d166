package io.trailbridge.schema;

import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.TableOptions;
import io.trailbridge.value.Limits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is in BigQuery.
 *
 * @param columns by {@link Names#folded} name, in the table's order
 * @param hasRows as the table's metadata told when it was read
 */
public record Layout(
    TableRef table,
    Map<String, Column> columns,
    TableOptions.Partitioning partitioning,
    boolean requiresPartitionFilter,
    List<String> clusterBy,
    Map<String, String> labels,
    @Nullable String kmsKey,
    boolean hasRows) {

  /**
   * One column.
   *
   * @param type null if the handler cannot write it
   * @param tagged whether policy tags guard it
   */
  public record Column(
      String name,
      @Nullable ColumnType type,
      Limits limits,
      boolean required,
      boolean hasDefault,
      boolean collated,
      boolean tagged) {

    public static Column plain(String name, ColumnType type) {
      return new Column(name, type, Limits.NONE, false, false, false, false);
    }
  }

  public Optional<Column> column(String name) {
    return Optional.ofNullable(columns.get(Names.folded(name)));
  }

  public boolean has(String name) {
    return column(name).isPresent();
  }

  /** The type of a column that the handler writes. */
  public ColumnType typeOf(String name) {
    return column(name)
        .map(Column::type)
        .orElseThrow(() ->
            new Fault(
                Fault.Kind.TABLE_SETUP,
                ("Table %s has no column %s of a type that can be written. Give it one, or"
                        + " choose another name with name.COLUMN.")
                    .formatted(table, name)));
  }

  /** Empty for a table that is partitioned by ingestion time, or not at all. */
  public Optional<String> partitionColumn() {
    if (partitioning instanceof TableOptions.ByRange range) {
      return Optional.of(range.column());
    }
    return partitioning instanceof TableOptions.ByTime time
        ? Optional.ofNullable(time.column())
        : Optional.empty();
  }

  public boolean isPartitionedByIngestion() {
    return partitioning instanceof TableOptions.ByTime time && time.column() == null;
  }

  /** Whether BigQuery arranges the rows by a column, and so will not rename or drop it. */
  public boolean isArrangedBy(String name) {
    return Stream.concat(clusterBy.stream(), partitionColumn().stream())
        .anyMatch(name::equalsIgnoreCase);
  }

  public Layout withColumns(Map<String, Column> newColumns) {
    return new Layout(
        table,
        newColumns,
        partitioning,
        requiresPartitionFilter,
        clusterBy,
        labels,
        kmsKey,
        hasRows);
  }
}
