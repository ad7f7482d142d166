package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.engine.JobStore;
import io.trailbridge.localbq.engine.Jobs;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.TableId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code jobs} methods. */
record JobApi(Service service, Uploads uploads) {
  private static final String PROJECT = "/bigquery/v2/projects/*";
  private static final long DEFAULT_WAIT_MILLIS = 10_000;

  List<Route> routes() {
    return List.of(
        new Route("POST " + PROJECT + "/jobs", call -> insert(call.part(0), call.json(), null)),
        Route.of(
            "POST /upload" + PROJECT + "/jobs",
            "uploads.start",
            call -> uploads.start(call, (file, _) -> insert(call.part(0), call.json(), file))),
        new Route("POST " + PROJECT + "/queries", this::query),
        Route.of("GET " + PROJECT + "/jobs", "jobs.list", this::list),
        Route.of(
            "GET " + PROJECT + "/jobs/*", "jobs.get", call -> Reply.of(Jobs.published(job(call)))),
        Route.of(
            "GET " + PROJECT + "/queries/*",
            "jobs.getQueryResults",
            call -> results(job(call), call)));
  }

  private ObjectNode job(Call call) {
    return service.jobs().get(call.part(0), call.part(1), call.parameter("location"));
  }

  private Operation insert(String project, ObjectNode job, @Nullable Path upload) {
    JsonNode sql = job.at("/configuration/query/query");
    Request request =
        new Request(
            "jobs.insert",
            job.at("/jobReference/jobId").asString(""),
            sql.isString() ? sql.asString() : null);
    return new Operation(
        request,
        decision ->
            Reply.of(Jobs.published(service.jobs().submit(project, job, upload, decision))));
  }

  /** A job, named by the request's id so that a repeat finds it, and its first results. */
  private Operation query(Call call) {
    ObjectNode given = call.json();
    String project = call.part(0);
    String id = "query_" + given.path("requestId").asString(UUID.randomUUID().toString());
    String location = given.path("location").asString("");
    ObjectNode job = Json.object();
    job.putObject("jobReference").put("jobId", id).put("location", location);
    job.set(
        "configuration",
        given
            .deepCopy()
            .retain("labels", "dryRun")
            .set(
                "query",
                given
                    .deepCopy()
                    .retain(
                        "query",
                        "useLegacySql",
                        "defaultDataset",
                        "maximumBytesBilled",
                        "createSession")));
    Map<String, String> paging =
        Map.of(
            "maxResults", given.path("maxResults").asString(""),
            "timeoutMs", given.path("timeoutMs").asString(""),
            "formatOptions.useInt64Timestamp",
                given.at("/formatOptions/useInt64Timestamp").asString(""));
    return new Operation(
        new Request("jobs.query", id, given.path("query").asString("")),
        decision -> {
          ObjectNode started =
              service
                  .database()
                  .locked(() ->
                      service
                          .jobs()
                          .find(project, id)
                          .orElseGet(() -> service.jobs().submit(project, job, null, decision)));
          return results(
              started, new Call(call.parts(), paging, call.headers(), call.body(), call.base()));
        });
  }

  private Reply list(Call call) {
    List<ObjectNode> jobs =
        service
            .database()
            .locked(() -> service.jobStore().list(call.part(0), call.parameter("parentJobId")));
    return Reply.of(
        call.page(
            "jobs",
            jobs.stream().map(job -> Jobs.published(job).put("state", "DONE")).toList(),
            "id",
            50));
  }

  private Reply results(ObjectNode known, Call call) {
    JsonNode reference = known.path("jobReference");
    ObjectNode job = known;
    if (!isDone(job)) {
      String id = reference.path("jobId").asString();
      service
          .jobs()
          .await(
              call.part(0), id, Duration.ofMillis(call.number("timeoutMs", DEFAULT_WAIT_MILLIS)));
      job = service.jobs().get(call.part(0), id, reference.path("location").asString());
    }
    Optional<ServiceException> failure = Jobs.failure(job);
    if (failure.isPresent()) {
      throw failure.get();
    }
    ObjectNode reply = Json.object().put("jobComplete", isDone(job)).set("jobReference", reference);
    if (isDone(job)) {
      TableId table = TableId.of(job.at("/configuration/query/destinationTable"));
      reply.setAll(
          job.withObject("/statistics/query")
              .retain("totalBytesProcessed", "totalBytesBilled", "numDmlAffectedRows", "dmlStats"));
      reply.setAll(
          table.dataset().equals(JobStore.RESULTS)
              ? new TableDataApi(service).rows(table, call)
              : Json.object().put("totalRows", "0"));
    }
    return Reply.of(reply);
  }

  private static boolean isDone(JsonNode job) {
    return job.at("/status/state").asString().equals("DONE");
  }
}
