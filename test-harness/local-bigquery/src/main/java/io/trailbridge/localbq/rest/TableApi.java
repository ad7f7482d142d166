package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.engine.Quota;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Rules;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.translate.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code tables} methods. */
record TableApi(Service service) {
  static final String TABLES = "/bigquery/v2/projects/*/datasets/*/tables";
  private static final List<String> OUTPUT_ONLY =
      List.of(
          "id",
          "kind",
          "type",
          "etag",
          "location",
          "tableReference",
          "creationTime",
          "numRows",
          "numBytes",
          "streamingBuffer",
          Table.PRIVATE);
  private static final List<String> LISTED =
      List.of(
          "id",
          "kind",
          "type",
          "tableReference",
          "friendlyName",
          "labels",
          "creationTime",
          "expirationTime",
          "timePartitioning",
          "rangePartitioning",
          "clustering",
          "requirePartitionFilter");

  List<Route> routes() {
    return List.of(
        new Route("POST " + TABLES, this::insert),
        Route.of("GET " + TABLES, "tables.list", atomic(this::list)),
        Route.of("GET " + TABLES + "/*", "tables.get", atomic(call -> describe(table(call)))),
        Route.of("PATCH " + TABLES + "/*", "tables.patch", atomic(this::patch)),
        Route.of("DELETE " + TABLES + "/*", "tables.delete", atomic(this::delete)),
        Route.of(
            "POST " + TABLES + "/*:testIamPermissions",
            "tables.testIamPermissions",
            atomic(this::permissions)));
  }

  private Function<Call, Reply> atomic(Function<Call, Reply> work) {
    return call -> service.database().transaction(() -> work.apply(call));
  }

  private Table table(Call call) {
    return service.catalog().table(call.table());
  }

  private Operation insert(Call call) {
    ObjectNode given = call.json();
    TableId id =
        new TableId(call.part(0), call.part(1), given.at("/tableReference/tableId").asString(""));
    Supplier<Reply> create =
        () -> {
          service.meter().take(Quota.TABLE_INSERTS, "user");
          Table table = service.catalog().create(id, writable(given));
          service.meter().take(Quota.forUpdatesOf(table), id);
          service.billing().created(table);
          return Reply.of(table.published().put("numRows", "0").put("numBytes", "0"));
        };
    return new Operation(
        new Request("tables.insert", id.toString(), null),
        _ -> service.database().transaction(create));
  }

  /** A client reckons an expiry by its own clock, so it gets the lead that the service's has. */
  private ObjectNode writable(ObjectNode given) {
    ObjectNode resource = given.deepCopy().remove(OUTPUT_ONLY);
    if (resource.hasNonNull("expirationTime")) {
      resource.putObject(Table.PRIVATE).put("skew", service.clock().ahead().toMillis());
    }
    if (resource.path("schema") instanceof ObjectNode schema) {
      schema.set("fields", withoutNulls(schema.path("fields")));
    }
    return resource;
  }

  private static ArrayNode withoutNulls(JsonNode fields) {
    return Json.array()
        .addAll(
            fields
                .valueStream()
                .map(field -> Json.patched(Json.object(), field).without(Field.SLOT))
                .toList());
  }

  private Reply list(Call call) {
    List<Table> tables = service.catalog().tablesIn(call.part(0), call.part(1));
    List<ObjectNode> summaries = new ArrayList<>();
    for (Table table : tables) {
      ObjectNode summary = Json.object();
      LISTED.stream()
          .filter(name -> !table.property(name).isMissingNode())
          .forEach(name -> summary.set(name, table.property(name)));
      summaries.add(summary);
    }
    return Reply.of(call.page("tables", summaries, "id", 50).put("totalItems", tables.size()));
  }

  /** As on BigQuery, rows in the streaming buffer are not in {@code numRows}. */
  private Reply describe(Table table) {
    long all = service.rowsWhere(table, "true");
    long fresh =
        all == 0
            ? 0
            : service.rowsWhere(
                table, Layout.streamedWithin(Layout.FRESH, service.clock().instant()));
    ObjectNode resource = table.published().put("numRows", Long.toString(all - fresh));
    resource.put("numBytes", Long.toString(all == fresh ? 0 : service.billing().size(table)));
    if (fresh > 0) {
      resource.putObject("streamingBuffer").put("estimatedRows", Long.toString(fresh));
    }
    return Reply.of(resource);
  }

  private Reply patch(Call call) {
    Table before = table(call);
    String etag = call.header("If-Match");
    if (!etag.isEmpty() && !etag.equals(before.property("etag").asString())) {
      throw new ServiceException(412, "conditionNotMet", "Precondition check failed.");
    }
    service.meter().take(Quota.forUpdatesOf(before), before.id());
    ObjectNode resource = Json.patched(before.edit(), writable(call.json()));
    for (String fixed :
        List.of("/timePartitioning/type", "/timePartitioning/field", "/rangePartitioning")) {
      if (!resource.at(fixed).equals(before.edit().at(fixed))) {
        throw ServiceException.invalid("Cannot change the partitioning of " + before.id().legacy());
      }
    }
    resource
        .withObjectProperty("schema")
        .set("fields", evolved(before, resource.at("/schema/fields")));
    return describe(service.catalog().alter(before, resource));
  }

  /** The old columns in their old order, then the new ones. Only additions and relaxation pass. */
  private static ArrayNode evolved(Table table, JsonNode given) {
    List<Field> wanted = new ArrayList<>(given.valueStream().map(Field::of).toList());
    ArrayNode fields = Json.array();
    for (Field old : table.fields()) {
      int index = Field.indexOf(wanted, old.name());
      if (index < 0) {
        throw mismatch(table, "Field " + old.name() + " is missing in new schema");
      }
      Field field = wanted.remove(index);
      if (!field.type().equals(old.type()) || !Rules.widens(old, field)) {
        throw mismatch(
            table,
            "Field %s has changed type from %s to %s"
                .formatted(old.name(), old.declaredType(), field.declaredType()));
      }
      if (field.isRequired() && !old.isRequired()) {
        throw mismatch(
            table, "Field " + old.name() + " has changed mode from NULLABLE to REQUIRED");
      }
      fields.add(((ObjectNode) field.json()).put("name", old.name()).put(Field.SLOT, old.slot()));
    }
    for (Field added : wanted) {
      if (added.isRequired() && !table.fields().isEmpty()) {
        throw mismatch(
            table,
            "Cannot add required fields to an existing schema. (field: " + added.name() + ")");
      }
      fields.add(added.json());
    }
    return fields;
  }

  private static ServiceException mismatch(Table table, String problem) {
    return ServiceException.invalid(
        "Provided Schema does not match Table " + table.id().legacy() + ". " + problem);
  }

  private Reply delete(Call call) {
    service.catalog().drop(table(call));
    return Reply.NO_CONTENT;
  }

  private Reply permissions(Call call) {
    Table _ = table(call);
    return Reply.of(service.granted(Json.strings(call.json().path("permissions"))));
  }
}
