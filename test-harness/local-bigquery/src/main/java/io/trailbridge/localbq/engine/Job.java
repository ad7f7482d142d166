package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job's REST resource while the job is under way. Only {@link Jobs} and its runners change it.
 */
final class Job {
  /** The resource's property for the HTTP status of its error. It is not sent to clients. */
  static final String ERROR_STATUS = "localStatus";

  private final ObjectNode resource;

  Job(String project, String location, String id, JsonNode configuration, Instant now) {
    String millis = Long.toString(now.toEpochMilli());
    resource =
        Json.object().put("kind", "bigquery#job").put("id", project + ":" + location + "." + id);
    resource
        .putObject("jobReference")
        .put("projectId", project)
        .put("jobId", id)
        .put("location", location);
    resource.set(
        "configuration",
        Json.patched(
            Json.object().put("jobType", configuration.has("load") ? "LOAD" : "QUERY"),
            configuration));
    resource.putObject("status").put("state", "RUNNING");
    resource.putObject("statistics").put("creationTime", millis).put("startTime", millis);
  }

  String project() {
    return resource.at("/jobReference/projectId").asString();
  }

  String location() {
    return resource.at("/jobReference/location").asString();
  }

  String id() {
    return resource.at("/jobReference/jobId").asString();
  }

  ObjectNode configuration() {
    return resource.withObjectProperty("configuration");
  }

  ObjectNode statistics() {
    return resource.withObjectProperty("statistics");
  }

  Caller.Client caller() {
    return new Caller.Client(project(), location(), configuration().at("/query/defaultDataset"));
  }

  /** A copy of the resource as it stands. */
  ObjectNode snapshot() {
    return resource.deepCopy();
  }

  /** A copy of the resource as it is once the job ends, with an error or without. */
  ObjectNode ended(@Nullable ServiceException error, Instant now) {
    ObjectNode ended = snapshot();
    ended.withObjectProperty("statistics").put("endTime", Long.toString(now.toEpochMilli()));
    ObjectNode status = ended.putObject("status").put("state", "DONE");
    if (error != null) {
      ObjectNode result =
          status
              .putObject("errorResult")
              .put("reason", error.reason())
              .put("message", error.getMessage());
      status.putArray("errors").add(result);
      ended.put(ERROR_STATUS, error.status());
    }
    return ended;
  }
}
