package io.trailbridge.localbq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, to be read once. Each value is null or text: plain exact decimals, {@code
 * true} or {@code false}, {@code 2024-02-29T13:05:00.000001} for DATETIME, the same in UTC with
 * {@code Z} for TIMESTAMP, and Base64 for BYTES.
 */
public interface QueryResult extends Iterable<List<@Nullable String>>, AutoCloseable {
  /** A result column, with its GoogleSQL type such as {@code INT64}. */
  record Column(String name, String type) {}

  List<Column> columns();

  @Override
  void close();
}
