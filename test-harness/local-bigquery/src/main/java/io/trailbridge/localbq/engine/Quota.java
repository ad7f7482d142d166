package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Table;
import java.time.Duration;

/** BigQuery's limits on how often something may happen. */
public enum Quota {
  CALLS(
      100, Duration.ofSeconds(1), "too many api requests per user per method for this user_method"),
  TABLE_INSERTS(10, Duration.ofSeconds(1), "too many table insert operations for this user"),
  DATASET_UPDATES(
      5, Duration.ofSeconds(10), "too many dataset metadata update operations for this dataset"),
  TABLE_UPDATES(5, Duration.ofSeconds(10), "too many table update operations for this table"),
  PARTITIONED_TABLE_UPDATES(
      50, Duration.ofSeconds(10), "too many partitioned table update operations for this table"),
  DML(25, Duration.ofSeconds(10), "too many table dml insert operations for this table"),
  STREAMS(
      10_000, Duration.ofHours(1), "Your project exceeded quota for CreateWriteStream requests"),
  TABLE_MODIFICATIONS(
      1_500,
      Duration.ofDays(1),
      "Your table exceeded quota for imports or query appends per table"),
  LOADS(100_000, Duration.ofDays(1), "Your project exceeded quota for imports per project"),
  MEBIBYTES_SCANNED(
      200L << 20,
      Duration.ofDays(1),
      "Your project exceeded quota for query bytes scanned per day");

  private final long limit;
  private final Duration window;
  private final String message;

  Quota(long limit, Duration window, String message) {
    this.limit = limit;
    this.window = window;
    this.message = message;
  }

  public static Quota forUpdatesOf(Table table) {
    return table.partitioning() == null ? TABLE_UPDATES : PARTITIONED_TABLE_UPDATES;
  }

  long limit() {
    return limit;
  }

  Duration window() {
    return window;
  }

  boolean isRate() {
    return window.compareTo(Duration.ofMinutes(1)) < 0;
  }

  ServiceException exceeded() {
    return isRate()
        ? new ServiceException(403, "rateLimitExceeded", "Exceeded rate limits: " + message + ".")
        : new ServiceException(403, "quotaExceeded", "Quota exceeded: " + message + ".");
  }
}
