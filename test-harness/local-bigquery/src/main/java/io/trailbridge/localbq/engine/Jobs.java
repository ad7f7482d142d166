package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Rules;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.syntax.Parser;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Accepts jobs and decides when each runs. A job takes effect all at once, under the database's
 * lock. Until then it is under way, and a transaction that is under way owns the tables it mutates.
 */
public final class Jobs {
  private static final Pattern ID = Pattern.compile("[\\w-]{1,1024}");
  private static final int MOST_OUTSTANDING = 22;

  private record UnderWay(
      Job job,
      Runnable work,
      Set<TableId> mutated,
      boolean transaction,
      CompletableFuture<Boolean> done) {}

  private final Service service;
  private final Database database;
  private final Map<String, UnderWay> underWay = new LinkedHashMap<>();

  Jobs(Service service) {
    this.service = service;
    this.database = service.database();
  }

  /** Starts a job, and returns its resource. A load may come with a file, which the job deletes. */
  public ObjectNode submit(
      String project, JsonNode request, @Nullable Path upload, Decision decision) {
    return database.locked(() -> {
      JsonNode configuration = request.path("configuration");
      String id = request.at("/jobReference/jobId").asString("job_" + UUID.randomUUID());
      if (!ID.matcher(id).matches()) {
        throw ServiceException.invalid(
            "Invalid job ID \""
                + id
                + "\". Job IDs must be alphanumeric (plus underscores and dashes) and must be at"
                + " most 1024 characters long.");
      }
      if (!configuration.has("query") && !configuration.has("load")) {
        throw ServiceException.unsupported("jobs other than queries and loads");
      }
      Rules.checkLabels(configuration.path("labels"));
      String location = request.at("/jobReference/location").asString("");
      Job job =
          new Job(
              project,
              location.isEmpty() ? locationOf(project, configuration) : location,
              id,
              configuration,
              service.clock().instant());
      if (configuration.path("dryRun").asBoolean(false)) {
        return query(job).estimate();
      }
      if (find(project, id).isPresent()) {
        throw ServiceException.duplicate("Job " + project + ":" + job.location() + "." + id);
      }
      start(job, upload, decision);
      return find(project, id).orElseThrow();
    });
  }

  /** A job's resource. Outside the US and EU, it is found only with its location. */
  public ObjectNode get(String project, String id, String location) {
    Predicate<String> isThere =
        actual ->
            location.isEmpty() ? actual.matches("(?i)US|EU") : location.equalsIgnoreCase(actual);
    return database
        .locked(() -> find(project, id))
        .filter(job -> isThere.test(job.at("/jobReference/location").asString()))
        .orElseThrow(() -> ServiceException.notFound("Job " + project + ":" + id));
  }

  /** Waits until a job has ended or the time is up. */
  public void await(String project, String id, Duration timeout) {
    database
        .locked(() -> Optional.ofNullable(underWay.get(project + ":" + id)))
        .ifPresent(job ->
            job.done
                .copy()
                .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join());
  }

  /** The refusal that asking for a failed job's results gets. */
  public static Optional<ServiceException> failure(ObjectNode job) {
    JsonNode error = job.at("/status/errorResult");
    String reason = error.path("reason").asString("");
    boolean passing = reason.matches("backendError|internalError|rateLimitExceeded");
    return Optional.of(error)
        .filter(JsonNode::isObject)
        .map(_ ->
            new ServiceException(
                passing ? 400 : job.path(Job.ERROR_STATUS).asInt(400),
                passing
                    ? "job" + Character.toUpperCase(reason.charAt(0)) + reason.substring(1)
                    : reason,
                error.path("message").asString("")));
  }

  /** A job as clients see it. */
  public static ObjectNode published(ObjectNode job) {
    return job.without(Job.ERROR_STATUS);
  }

  /** A job, wherever it runs. The caller holds the lock. */
  public Optional<ObjectNode> find(String project, String id) {
    UnderWay job = underWay.get(project + ":" + id);
    return job == null ? service.jobStore().find(project, id) : Optional.of(job.job.snapshot());
  }

  private QueryJob query(Job job) {
    return new QueryJob(
        service, job, Parser.script(job.configuration().at("/query/query").asString("")));
  }

  /** With no location given, a job runs where the first dataset that it names is. */
  private String locationOf(String project, JsonNode configuration) {
    TableId destination = TableId.of(configuration.at("/load/destinationTable"));
    List<List<String>> paths =
        new ArrayList<>(List.of(List.of(destination.project(), destination.dataset(), "")));
    try {
      Parser.script(configuration.at("/query/query").asString(""))
          .forEach(written -> paths.addAll(written.paths()));
    } catch (ServiceException _) {
      // The job itself reports the syntax error.
    }
    return paths.stream()
        .filter(path -> path.size() > 1)
        .flatMap(path ->
            service
                .catalog()
                .findDataset(
                    path.size() > 2 ? path.getFirst() : project, path.get(path.size() > 2 ? 1 : 0))
                .stream())
        .map(dataset -> dataset.path("location").asString())
        .findFirst()
        .orElse("US");
  }

  private void start(Job job, @Nullable Path upload, Decision decision) {
    UnderWay started;
    try {
      started = prepare(job, upload);
      checkConflicts(started);
      if (decision instanceof Decision.FailJob(Failure failure)) {
        throw failure.toException();
      }
    } catch (ServiceException e) {
      fail(job, e);
      return;
    }
    underWay.put(job.project() + ":" + job.id(), started);
    CompletionStage<?> release =
        switch (decision) {
          case Decision.HoldJob hold -> hold.release();
          case Decision.DelayJob(Duration delay) -> service.after(delay);
          default -> CompletableFuture.completedFuture(true);
        };
    runAfter(release, started);
  }

  private UnderWay prepare(Job job, @Nullable Path upload) {
    if (job.configuration().has("load")) {
      return new UnderWay(
          job, new LoadJob(service, job, upload)::run, Set.of(), false, new CompletableFuture<>());
    }
    service.meter().queryJob();
    QueryJob query = query(job);
    return new UnderWay(
        job, query::run, query.mutated(), query.isTransaction(), new CompletableFuture<>());
  }

  private void checkConflicts(UnderWay job) {
    for (TableId table : job.mutated) {
      List<UnderWay> others =
          underWay.values().stream().filter(other -> other.mutated.contains(table)).toList();
      if (job.transaction && others.stream().anyMatch(UnderWay::transaction)) {
        throw ServiceException.invalidQuery(
            "Transaction is aborted due to concurrent update against table "
                + table.legacy()
                + ".");
      }
      if (others.size() >= MOST_OUTSTANDING) {
        throw new ServiceException(
            400,
            "resourcesExceeded",
            "Too many DML statements outstanding against table "
                + table.legacy()
                + ", limit is 20.");
      }
    }
  }

  private void runAfter(CompletionStage<?> release, UnderWay job) {
    CompletionStage<?> _ = release.thenRun(() -> database.locked(() -> runOrQueue(job)));
  }

  private boolean runOrQueue(UnderWay job) {
    for (UnderWay other : underWay.values()) {
      if (other.transaction
          && !job.transaction
          && !Collections.disjoint(other.mutated, job.mutated)) {
        runAfter(other.done, job);
        return false;
      }
    }
    try {
      job.work.run();
    } catch (RuntimeException e) {
      fail(job.job, e instanceof ServiceException refusal ? refusal : ServiceException.defect(e));
    } finally {
      underWay.remove(job.job.project() + ":" + job.job.id());
      job.done.complete(true);
    }
    return true;
  }

  private void fail(Job job, ServiceException error) {
    database.atomically(() -> service.jobStore().save(job.ended(error, service.clock().instant())));
  }
}
