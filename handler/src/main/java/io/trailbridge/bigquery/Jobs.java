package io.trailbridge.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.BaseServiceException;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryError;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobConfiguration;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics;
import com.google.cloud.bigquery.JobStatus;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableDataWriteChannel;
import com.google.cloud.bigquery.TableResult;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Runs jobs to their end. A job whose start is in doubt is sent again under the same id, so it runs
 * once; a new id is used only after a job is known to have failed.
 */
public final class Jobs {
  private static final int CONFLICT = 409;
  private static final long MAX_POLL_MILLIS = 1000;

  /** A job that runs for longer shows in the log and the status. */
  static final Duration SLOW_JOB = Duration.ofMinutes(5);

  private final Clients clients;
  private final Retry retry;
  private final Datasets datasets;
  private final String pipeline;
  private final Duration slow;

  Jobs(Clients clients, Retry retry, Datasets datasets, String pipeline, Duration slow) {
    this.clients = clients;
    this.retry = retry;
    this.datasets = datasets;
    this.pipeline = pipeline;
    this.slow = slow;
  }

  /** Lets a creation pass that found the thing already there. */
  public static void unlessExists(BaseServiceException refusal) {
    if (refusal.getCode() != CONFLICT) {
      throw refusal;
    }
  }

  /** Whether BigQuery refused a statement for what it says, rather than for who sent it. */
  public static boolean wasInvalid(Fault refusal) {
    return refusal.getCause() instanceof BigQueryException cause
        && String.valueOf(cause.getReason()).startsWith("invalid");
  }

  /** What makes a pipeline's jobs show in Google's billing reports. */
  public Map<String, String> labels() {
    String name = pipeline.toLowerCase(Locale.ROOT);
    return Map.of("trailbridge-pipeline", name.substring(0, Math.min(name.length(), 63)));
  }

  /** Runs a statement or script in the location of a table. */
  public Job execute(String purpose, TableRef near, String sql) {
    return run(
        purpose,
        near,
        QueryJobConfiguration.newBuilder(sql)
            .setUseLegacySql(false)
            .setUseQueryCache(false)
            .setLabels(labels())
            .build());
  }

  public List<FieldValueList> query(String purpose, TableRef near, String sql) {
    List<FieldValueList> rows = new ArrayList<>();
    long unused = query(purpose, near, sql, rows::add);
    return rows;
  }

  /** Streams a query's rows, and returns the bytes billed for it. */
  public long query(String purpose, TableRef near, String sql, Consumer<FieldValueList> reader) {
    Job job = execute(purpose, near, sql);
    TableResult page = retry.call(purpose, () -> firstPage(purpose, job));
    page.getValues().forEach(reader);
    while (page.hasNextPage()) {
      page = retry.call(purpose, page::getNextPage);
      page.getValues().forEach(reader);
    }
    return bytesBilled(job);
  }

  public Job run(String purpose, TableRef near, JobConfiguration configuration) {
    return retry.call(
        purpose,
        () -> {
          JobInfo job = JobInfo.of(newId(near), configuration);
          return awaitSuccess(purpose, job.getJobId(), retry.call(purpose, () -> start(job)));
        });
  }

  /** Loads a local file. A broken upload starts over, so the load must be safe to repeat. */
  public Job upload(String purpose, TableRef near, WriteChannelConfiguration load, Path file) {
    return retry.call(
        purpose,
        () -> {
          JobId id = newId(near);
          TableDataWriteChannel channel = clients.bigQuery().writer(id, load);
          try {
            // Not closed on failure: closing would load the part that was sent.
            Files.copy(file, Channels.newOutputStream(channel));
            channel.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return awaitSuccess(purpose, id, Optional.ofNullable(channel.getJob()));
        });
  }

  /** Passes on each statement of a finished script, with the bytes billed for it. */
  public void itemize(Job script, BiConsumer<String, Long> reader) {
    BigQuery.JobListOption children =
        BigQuery.JobListOption.parentJobId(script.getJobId().getJob());
    List<Job> statements =
        retry.call(
            "list the cost of a merge",
            () -> clients.bigQuery().listJobs(children).streamAll().toList());
    for (Job statement : statements) {
      if (statement.getConfiguration() instanceof QueryJobConfiguration query) {
        reader.accept(query.getQuery(), bytesBilled(statement));
      }
    }
  }

  public static long bytesBilled(Job job) {
    return job.getStatistics() instanceof JobStatistics.QueryStatistics statistics
        ? requireNonNullElse(statistics.getTotalBytesBilled(), 0L)
        : 0;
  }

  private JobId newId(TableRef near) {
    return JobId.newBuilder()
        .setProject(clients.project())
        .setLocation(datasets.locationOf(near).orElse(null))
        .setJob("trailbridge_" + pipeline + "_" + UUID.randomUUID())
        .build();
  }

  private Optional<Job> start(JobInfo job) {
    try {
      return Optional.of(clients.bigQuery().create(job));
    } catch (BigQueryException e) {
      unlessExists(e);
      return Optional.empty();
    }
  }

  private Job awaitSuccess(String purpose, JobId id, Optional<Job> started) {
    Job job =
        started.filter(known -> known.getStatus() != null).orElseGet(() -> reload(purpose, id));
    job = poll(purpose, job, slow);
    if (!isDone(job)) {
      Job running = job;
      retry.awaiting(
          "%s: job %s has run for over %s minutes"
              .formatted(purpose, id.getJob(), slow.toMinutes()),
          () -> poll(purpose, running, ChronoUnit.FOREVER.getDuration()));
      job = reload(purpose, id);
    }
    BigQueryError error = job.getStatus().getError();
    if (error != null) {
      throw new BigQueryException(400, error.getMessage(), error);
    }
    return job;
  }

  /** Returns the job once it is done, or the time is up. */
  private Job poll(String purpose, Job started, Duration limit) {
    Job job = started;
    long waited = 0;
    for (long pause = 50;
        !isDone(job) && Duration.ofMillis(waited).compareTo(limit) < 0;
        pause += pause / 2) {
      pause = Math.min(pause, MAX_POLL_MILLIS);
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        throw Retry.interrupted(purpose, e);
      }
      waited += pause;
      job = reload(purpose, started.getJobId());
    }
    return job;
  }

  private static boolean isDone(Job job) {
    return JobStatus.State.DONE.equals(job.getStatus().getState());
  }

  private Job reload(String purpose, JobId id) {
    return retry
        .call(purpose, () -> Optional.ofNullable(clients.bigQuery().getJob(id)))
        .orElseThrow(() -> new NotYet("job " + id.getJob() + " never started"));
  }

  private static TableResult firstPage(String purpose, Job job) {
    try {
      return job.getQueryResults();
    } catch (InterruptedException e) {
      throw Retry.interrupted(purpose, e);
    }
  }
}
