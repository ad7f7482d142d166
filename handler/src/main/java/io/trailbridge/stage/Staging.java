package io.trailbridge.stage;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.DatasetId;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.LoadJobConfiguration;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.TableInfo;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Jobs;
import io.trailbridge.bigquery.Workers;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.MergeSettings;
import io.trailbridge.config.Settings;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Layouts;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads parts into staging tables, which expire even if nobody cleans up. Small parts share a
 * table, since a load job for each table and batch would use up a project's daily quota.
 */
public final class Staging {
  private static final int MAX_PARTS = 100;
  private static final int MAX_COLUMNS = 5000;

  /** Past this a file is closed, so that its upload overlaps with writing the next. */
  private static final long FILE_BYTES = 32 << 20;

  private static final Duration LIFE = Duration.ofDays(7);
  private static final List<String> DECIMAL_TYPES = List.of("NUMERIC", "BIGNUMERIC");

  private final Google google;
  private final Settings settings;
  private final PipelineFolder folder;
  private final StateTable state;
  private final @Nullable StagingBucket bucket;
  private final String prefix;
  private final Set<String> staged = ConcurrentHashMap.newKeySet();
  private long files;

  public Staging(Google google, Settings settings, PipelineFolder folder, StateTable state) {
    this.google = google;
    this.settings = settings;
    this.folder = folder;
    this.state = state;
    MergeSettings.Bucket wanted = settings.merge().bucket();
    this.bucket = wanted == null ? null : new StagingBucket(google, wanted, state.table());
    this.prefix = settings.pipeline().name() + "_staging_";
  }

  /** Stages parts, after which each can be selected from. */
  public void stage(List<Part> parts) {
    List<Future<Path>> loads = new ArrayList<>();
    for (List<Part> together : pack(parts)) {
      TableRef table = state.table().sibling(prefix + state.epoch() + "_" + ++files);
      together.forEach(part -> part.table = table);
      Path file = folder.scratchFile();
      long rows = AvroFile.write(together, file);
      String kmsKey = kmsKey(together.get(0));
      loads.add(
          google
              .workers()
              .start(() -> {
                try {
                  if (rows > 0) {
                    load(file, table, rows, kmsKey);
                  }
                  return file;
                } finally {
                  PipelineFolder.delete(file);
                }
              }));
    }
    List<Path> unused = Workers.await(loads);
  }

  /** Deletes what has been staged. */
  public void clean() {
    List<Boolean> unused = google.workers().map(List.copyOf(staged), this::delete);
  }

  /** Deletes what earlier runs left. */
  public void cleanLeftovers() {
    DatasetId dataset = DatasetId.of(state.table().project(), state.table().dataset());
    Stream<String> tables =
        google
            .retry()
            .call(
                "list dataset " + dataset.getDataset(),
                () ->
                    bigQuery()
                        .listTables(dataset)
                        .streamAll()
                        .map(table -> table.getTableId().getTable())
                        .toList())
            .stream();
    Stream.concat(tables, bucket == null ? Stream.empty() : bucket.list().stream())
        .filter(Pattern.compile(Pattern.quote(prefix) + "\\d+_\\d+").asMatchPredicate())
        .forEach(staged::add);
    clean();
  }

  /** Whether a fault says that a staging table has expired, as it can in a long outage. */
  public boolean hasExpired(Fault fault) {
    return fault.getCause() instanceof BigQueryException cause
        && "notFound".equals(cause.getReason())
        && staged.stream().anyMatch(String.valueOf(cause.getMessage())::contains);
  }

  private List<List<Part>> pack(List<Part> parts) {
    List<List<Part>> packed = new ArrayList<>();
    Map<Optional<String>, List<Part>> open = new HashMap<>();
    for (Part part : parts) {
      Optional<String> kmsKey = Optional.ofNullable(kmsKey(part));
      List<Part> file = open.get(kmsKey);
      if (file == null || !hasRoom(file, part)) {
        file = new ArrayList<>();
        open.put(kmsKey, file);
        packed.add(file);
      }
      file.add(part);
    }
    return packed;
  }

  private static boolean hasRoom(List<Part> file, Part part) {
    return file.size() < MAX_PARTS
        && file.stream().mapToInt(other -> other.columns).sum() + part.columns <= MAX_COLUMNS
        && file.stream().mapToLong(other -> other.expectedBytes).sum() + part.expectedBytes
            <= FILE_BYTES;
  }

  /** Staged rows get the protection of the table that they are for. */
  private @Nullable String kmsKey(Part part) {
    return part.kmsKey != null ? part.kmsKey : settings.target().kmsKey();
  }

  /** Every step may run twice: the load replaces the table's content with the same rows. */
  private void load(Path file, TableRef table, long rows, @Nullable String kmsKey) {
    staged.add(table.table());
    create(table, kmsKey);
    String purpose = "load " + table;
    Job job;
    if (bucket == null) {
      WriteChannelConfiguration.Builder load =
          WriteChannelConfiguration.newBuilder(Layouts.id(table), FormatOptions.avro())
              .setLabels(google.jobs().labels())
              .setDecimalTargetTypes(DECIMAL_TYPES)
              .setCreateDisposition(JobInfo.CreateDisposition.CREATE_NEVER)
              .setWriteDisposition(JobInfo.WriteDisposition.WRITE_TRUNCATE)
              .setUseAvroLogicalTypes(true);
      load.setDestinationEncryptionConfiguration(Layouts.encryption(kmsKey));
      job = google.jobs().upload(purpose, table, load.build(), file);
    } else {
      LoadJobConfiguration load =
          LoadJobConfiguration.newBuilder(
                  Layouts.id(table),
                  bucket.upload(file, table.table(), kmsKey),
                  FormatOptions.avro())
              .setCreateDisposition(JobInfo.CreateDisposition.CREATE_NEVER)
              .setWriteDisposition(JobInfo.WriteDisposition.WRITE_TRUNCATE)
              .setUseAvroLogicalTypes(true)
              .setDecimalTargetTypes(DECIMAL_TYPES)
              .setDestinationEncryptionConfiguration(Layouts.encryption(kmsKey))
              .setLabels(google.jobs().labels())
              .build();
      job = google.jobs().run(purpose, table, load);
    }
    JobStatistics.LoadStatistics loaded = job.getStatistics();
    if (!Long.valueOf(rows).equals(loaded.getOutputRows())) {
      throw new Fault(
          Fault.Kind.GOOGLE_REFUSED,
          "%s rows were sent to %s, but %s were loaded. Start Replicat again; nothing is lost."
              .formatted(rows, table, loaded.getOutputRows()));
    }
  }

  private void create(TableRef table, @Nullable String kmsKey) {
    TableInfo empty =
        TableInfo.newBuilder(Layouts.id(table), StandardTableDefinition.newBuilder().build())
            .setExpirationTime(Instant.now().plus(LIFE).toEpochMilli())
            .setEncryptionConfiguration(Layouts.encryption(kmsKey))
            .build();
    google
        .retry()
        .run(
            "create " + table,
            () -> {
              try {
                bigQuery().create(empty);
              } catch (BigQueryException e) {
                Jobs.unlessExists(e);
              }
            });
  }

  private boolean delete(String name) {
    TableRef table = state.table().sibling(name);
    google.retry().run("delete " + table, () -> bigQuery().delete(Layouts.id(table)));
    if (bucket != null) {
      bucket.delete(name);
    }
    return staged.remove(name);
  }

  private BigQuery bigQuery() {
    return google.clients().bigQuery();
  }
}
