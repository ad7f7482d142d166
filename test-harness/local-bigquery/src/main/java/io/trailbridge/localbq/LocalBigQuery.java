package io.trailbridge.localbq;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BigQuery and Cloud Storage in this process. Every refusal is a {@link ServiceException}. */
@SuppressWarnings("DoNotCallSuggester")
public final class LocalBigQuery implements AutoCloseable {
  private LocalBigQuery() {}

  /** Opens the service on the data under a directory, which one process can use at a time. */
  public static LocalBigQuery start(Path directory) {
    throw pending();
  }

  /** Opens an empty service whose data goes when it is closed. */
  public static LocalBigQuery inMemory() {
    throw pending();
  }

  /** The host for the BigQuery and Cloud Storage clients. */
  public URI restUrl() {
    throw pending();
  }

  /** The plaintext gRPC endpoint of the Storage Write API. */
  public URI writeUrl() {
    throw pending();
  }

  /** Runs one SELECT, free of faults, quotas and billing. Table names need no project. */
  public QueryResult query(String sql) {
    throw pending();
  }

  /** All the rows of {@link #query}. */
  public List<List<@Nullable String>> rows(String sql) {
    throw pending();
  }

  /** Runs statements, free of faults, quotas and billing. {@code CREATE SCHEMA} makes a dataset. */
  public void execute(String sql) {
    throw pending();
  }

  /** Every table, as {@code project.dataset.table}, sorted. */
  public List<String> tables() {
    throw pending();
  }

  /** Every Cloud Storage object, as {@code gs://bucket/name}, sorted. */
  public List<String> objects() {
    throw pending();
  }

  public ModelClock clock() {
    throw pending();
  }

  /** The latest statements that clients ran, oldest first. */
  public List<LoggedStatement> statements() {
    throw pending();
  }

  public Usage usage() {
    throw pending();
  }

  public void setSwitches(Switches switches) {
    throw pending();
  }

  public void setInterceptor(Interceptor interceptor) {
    throw pending();
  }

  @Override
  public void close() {}

  private static UnsupportedOperationException pending() {
    return new UnsupportedOperationException("The local BigQuery is not built yet");
  }
}
