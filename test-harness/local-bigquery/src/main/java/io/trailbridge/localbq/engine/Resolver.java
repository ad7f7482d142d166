package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Finds what the names in a statement stand for. */
record Resolver(Catalog catalog, Caller caller) {
  TableId id(List<String> path) {
    if (path.size() == 1
        && caller instanceof Caller.Client client
        && client.defaultDataset().isObject()) {
      JsonNode dataset = client.defaultDataset();
      return id(
          List.of(
              dataset.path("projectId").asString(client.project()),
              dataset.path("datasetId").asString(""),
              path.getFirst()));
    }
    if (path.size() < 2 || path.size() > 3) {
      throw ServiceException.invalid(
          "Table \""
              + String.join(".", path)
              + "\" must be qualified with a dataset (e.g. dataset.table).");
    }
    String dataset = path.get(path.size() - 2);
    String name = path.getLast();
    String project =
        project(
            path.subList(0, path.size() - 1),
            candidate -> catalog.find(new TableId(candidate, dataset, name)).isPresent());
    TableId id = new TableId(project, dataset, name);
    if (caller instanceof Caller.Client client
        && !catalog.location(id).equalsIgnoreCase(client.location())) {
      throw ServiceException.notFound(
          "Dataset %s:%s was not found in location %s"
              .formatted(project, dataset, client.location()));
    }
    return id;
  }

  /** The project of a dataset's name. */
  String project(List<String> dataset) {
    return project(dataset, _ -> true);
  }

  /** The tables among these names that exist. */
  List<Table> existing(List<List<String>> paths) {
    List<Table> tables = new ArrayList<>();
    for (List<String> path : new LinkedHashSet<>(paths)) {
      try {
        tables.add(catalog.table(id(path)));
      } catch (ServiceException _) {
        // It names a dataset, a WITH query or a missing table, which running it will tell apart.
      }
    }
    return tables;
  }

  /** The owner has no project, so takes the one that has the dataset, or better, the table. */
  private String project(List<String> dataset, Predicate<String> preferred) {
    if (dataset.size() == 2) {
      return dataset.getFirst();
    }
    if (caller instanceof Caller.Client client) {
      return client.project();
    }
    String name = dataset.getLast();
    List<String> projects =
        catalog.datasets().stream()
            .map(resource -> resource.path("datasetReference"))
            .filter(reference -> reference.path("datasetId").asString("").equals(name))
            .map(reference -> reference.path("projectId").asString(""))
            .toList();
    if (projects.isEmpty()) {
      List<String> known =
          catalog.datasets().stream().map(resource -> resource.path("id").asString("")).toList();
      throw ServiceException.notFound(
          "Dataset " + name + ". Names are case-sensitive; the datasets are " + known);
    }
    List<String> best = projects.stream().filter(preferred).toList();
    if (best.size() > 1) {
      throw ServiceException.invalidQuery(
          "The name is ambiguous: dataset "
              + name
              + " is in the projects "
              + best
              + ". Put the project first.");
    }
    return (best.isEmpty() ? projects : best).getFirst();
  }
}
