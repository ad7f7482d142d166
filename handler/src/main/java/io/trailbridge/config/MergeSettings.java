package io.trailbridge.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When and through what mirrors are merged.
 *
 * @param interval zero merges inside every commit
 * @param maxBatchBytes journal bytes that start a merge before the interval is over
 * @param maxJournalBytes unmerged journal bytes at which Replicat waits
 */
public record MergeSettings(
    Duration interval, long maxBatchBytes, long maxJournalBytes, @Nullable Bucket bucket) {

  /**
   * The staging bucket.
   *
   * @param prefix empty, or a folder for object names that ends in a slash
   */
  public record Bucket(
      String name,
      String prefix,
      @Nullable String location,
      @Nullable String storageClass,
      @Nullable String kmsKey) {}
}
