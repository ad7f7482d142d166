package io.trailbridge.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code trailbridge.table.PATTERN.OPTION} settings that apply to one table.
 *
 * @param clusterBy null for the default; empty for no clustering
 * @param types by source column name, matched exactly if possible and otherwise ignoring case
 * @param names likewise
 */
public record TableOptions(
    @Nullable Partitioning partitionBy,
    @Nullable List<String> clusterBy,
    Map<String, String> labels,
    @Nullable String kmsKey,
    boolean history,
    Map<String, ColumnType> types,
    Map<String, String> names) {

  /** How a new table is partitioned. */
  public sealed interface Partitioning {}

  /** No partitions, even for an audit table. */
  public record Unpartitioned() implements Partitioning {}

  /**
   * Partitions by time.
   *
   * @param column null for ingestion time
   * @param unit HOUR, DAY, MONTH or YEAR
   */
  public record ByTime(@Nullable String column, String unit) implements Partitioning {}

  /** Partitions by ranges of an integer column. */
  public record ByRange(String column, long start, long end, long interval)
      implements Partitioning {}
}
