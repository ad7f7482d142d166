package io.trailbridge.localbq;

import io.trailbridge.localbq.engine.Folder;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.rest.RestServer;
import io.trailbridge.localbq.write.WriteServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BigQuery and Cloud Storage in this process. Every refusal is a {@link ServiceException}. */
public final class LocalBigQuery implements AutoCloseable {
  private final Service service;
  private final @Nullable Path temporary;
  private @Nullable RestServer rest;
  private @Nullable WriteServer write;

  private LocalBigQuery(Service service, @Nullable Path temporary) {
    this.service = service;
    this.temporary = temporary;
  }

  /** Opens the service on the data under a directory, which one process can use at a time. */
  public static LocalBigQuery start(Path directory) {
    return new LocalBigQuery(new Service(directory, Service.Medium.DISK), null);
  }

  /** Opens an empty service whose data goes when it is closed. */
  public static LocalBigQuery inMemory() {
    try {
      Path directory = Files.createTempDirectory("local-bigquery");
      return new LocalBigQuery(new Service(directory, Service.Medium.MEMORY), directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The host for the BigQuery and Cloud Storage clients. The first call starts its server. */
  public synchronized URI restUrl() {
    try {
      rest = rest == null ? new RestServer(service) : rest;
      return rest.url();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The plaintext gRPC endpoint of the Storage Write API. The first call starts its server. */
  public synchronized URI writeUrl() {
    try {
      write = write == null ? new WriteServer(service) : write;
      return write.url();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one SELECT, free of faults, quotas and billing. Table names need no project. */
  public QueryResult query(String sql) {
    return service.query(sql);
  }

  /** All the rows of {@link #query}. */
  public List<List<@Nullable String>> rows(String sql) {
    try (QueryResult result = query(sql)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      result.forEach(rows::add);
      return rows;
    }
  }

  /**
   * Runs statements, free of faults, quotas and billing. {@code CREATE SCHEMA project.dataset}
   * makes a dataset.
   */
  public void execute(String sql) {
    service.execute(sql);
  }

  /** Every table, as {@code project.dataset.table}, sorted. */
  public List<String> tables() {
    return service.database().locked(service.catalog()::tables).stream()
        .map(table -> table.id().toString())
        .sorted()
        .toList();
  }

  /** Every Cloud Storage object, as {@code gs://bucket/name}, sorted. */
  public List<String> objects() {
    return service.database().locked(service.buckets()::uris);
  }

  public ModelClock clock() {
    return service.clock();
  }

  /** The latest statements that clients ran, oldest first. */
  public List<LoggedStatement> statements() {
    return service.meter().statements();
  }

  public Usage usage() {
    return service.meter().usage();
  }

  public void setSwitches(Switches switches) {
    service.setSwitches(switches);
  }

  /** Leaves a permission out of the answers to {@code testIamPermissions}. Nothing enforces it. */
  public void withhold(String permission) {
    service.withhold(permission);
  }

  public void setInterceptor(Interceptor interceptor) {
    service.setInterceptor(interceptor);
  }

  @Override
  public synchronized void close() {
    if (rest != null) {
      rest.close();
    }
    if (write != null) {
      write.close();
    }
    service.close();
    if (temporary != null) {
      Folder.delete(temporary);
    }
  }
}
