package io.trailbridge.localbq;

/**
 * Behaviour that Google's documents leave open. A correct client works with each one on or off. All
 * are off by default.
 */
public enum Switch {
  /**
   * Appending to a finalized stream or with an unknown field ends the RPC, not just the request.
   */
  STREAM_ERRORS_END_CONNECTION,
  /** A refused append lists only its first bad row. */
  ONLY_FIRST_ROW_ERROR,
  /** A second connection to a stream ends the first. Otherwise both can append. */
  SECOND_CONNECTION_ENDS_FIRST,
  /** Finalizing a finalized stream fails. Otherwise it returns the same count. */
  SECOND_FINALIZE_FAILS,
  /** Finalizing an expired stream returns its count. Otherwise the stream is not found. */
  EXPIRED_STREAM_FINALIZES,
  /** Rows appended just after a table is re-created or truncated are acknowledged and lost. */
  LOSE_ROWS_AFTER_RECREATE,
  /** {@code TRUNCATE TABLE} succeeds on freshly streamed rows. */
  TRUNCATE_FRESH_ROWS,
  /** A transaction does not see freshly streamed rows. */
  TRANSACTIONS_MISS_FRESH_ROWS,
  /** Acknowledged rows are missing from the first query that reads their table. */
  ROWS_LATE_TO_QUERIES,
  /** Constant filters on the leading cluster column do not lower the bytes billed. */
  NO_CLUSTER_PRUNING
}
