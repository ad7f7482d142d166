package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.engine.Quota;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Json;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** The {@code datasets} methods. */
record DatasetApi(Service service) {
  private static final String DATASETS = "/bigquery/v2/projects/*/datasets";

  List<Route> routes() {
    return List.of(
        Route.of("POST " + DATASETS, "datasets.insert", atomic(this::insert)),
        Route.of("GET " + DATASETS, "datasets.list", atomic(this::list)),
        Route.of("GET " + DATASETS + "/*", "datasets.get", atomic(call -> Reply.of(dataset(call)))),
        Route.of("PATCH " + DATASETS + "/*", "datasets.patch", atomic(this::patch)),
        Route.of("DELETE " + DATASETS + "/*", "datasets.delete", atomic(this::delete)));
  }

  private Function<Call, Reply> atomic(Function<Call, Reply> work) {
    return call -> service.database().transaction(() -> work.apply(call));
  }

  private ObjectNode dataset(Call call) {
    return service.catalog().dataset(call.part(0), call.part(1));
  }

  private Reply insert(Call call) {
    ObjectNode given = call.json();
    String name = given.at("/datasetReference/datasetId").asString("");
    ObjectNode dataset = service.catalog().createDataset(call.part(0), name, given);
    service.meter().take(Quota.DATASET_UPDATES, dataset.path("id").asString());
    return Reply.of(dataset);
  }

  private Reply list(Call call) {
    List<ObjectNode> all =
        service.catalog().datasets().stream()
            .filter(d -> d.at("/datasetReference/projectId").asString().equals(call.part(0)))
            .toList();
    return Reply.of(call.page("datasets", all, "id", 50));
  }

  private Reply patch(Call call) {
    ObjectNode dataset = dataset(call);
    service.meter().take(Quota.DATASET_UPDATES, dataset.path("id").asString());
    ObjectNode patch =
        call.json().remove(List.of("id", "datasetReference", "location", "creationTime"));
    return Reply.of(service.catalog().saveDataset(Json.patched(dataset, patch)));
  }

  private Reply delete(Call call) {
    if (call.parameter("deleteContents").equals("true")) {
      service.catalog().tablesIn(call.part(0), call.part(1)).forEach(service.catalog()::drop);
    }
    service.catalog().dropEmptyDataset(call.part(0), call.part(1));
    return Reply.NO_CONTENT;
  }
}
