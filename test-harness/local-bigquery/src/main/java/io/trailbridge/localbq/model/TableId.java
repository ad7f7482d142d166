package io.trailbridge.localbq.model;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table's name. Every part is case-sensitive. */
public record TableId(String project, String dataset, String table) {
  public static TableId of(JsonNode reference) {
    return new TableId(
        reference.path("projectId").asString(""),
        reference.path("datasetId").asString(""),
        reference.path("tableId").asString(""));
  }

  public ObjectNode toJson() {
    return Json.object().put("projectId", project).put("datasetId", dataset).put("tableId", table);
  }

  /** As the service's messages spell it. */
  public String legacy() {
    return project + ":" + dataset + "." + table;
  }

  @Override
  public String toString() {
    return project + "." + dataset + "." + table;
  }
}
