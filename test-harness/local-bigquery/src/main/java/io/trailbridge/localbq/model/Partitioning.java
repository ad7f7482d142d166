package io.trailbridge.localbq.model;

import org.jspecify.annotations.Nullable;

/** How a table is partitioned. */
public sealed interface Partitioning {
  /** The partitioning column, or null for ingestion time. */
  @Nullable Field column();

  /** By HOUR, DAY, MONTH or YEAR. An expiry of zero keeps partitions for ever. */
  record ByTime(@Nullable Field column, String unit, long expiryMillis) implements Partitioning {}

  /** By intervals of an integer. */
  record ByRange(Field column, long start, long end, long interval) implements Partitioning {}
}
