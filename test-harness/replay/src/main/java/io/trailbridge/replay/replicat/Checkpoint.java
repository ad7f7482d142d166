package io.trailbridge.replay.replicat;

/**
 * Where a restarted Replicat resumes: always between source transactions.
 *
 * @param events how many of the input's events are behind it
 * @param operations how many of those were committed row changes
 */
public record Checkpoint(long events, long operations, long transactions) {
  public static final Checkpoint START = new Checkpoint(0, 0, 0);
}
