package io.trailbridge.localbq.engine;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Rules;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.translate.Change;
import io.trailbridge.localbq.translate.Layout;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The datasets and tables. Every table here obeys {@link Rules} and has storage laid out as its
 * definition says. An expired table is never seen, and its storage goes when another is created.
 */
public final class Catalog {
  private static final Duration RECENTLY = Duration.ofMinutes(1);

  private final Database database;
  private final ModelClock clock;
  private final Ledger<ObjectNode> datasets;
  private final Ledger<Table> tables;
  private final Map<TableId, Instant> emptied = new HashMap<>();

  Catalog(Database database, ModelClock clock) {
    this.database = database;
    this.clock = clock;
    this.datasets = Ledger.ofJson(database, "datasets");
    this.tables = new Ledger<>(database, "definitions", Table::new, Table::toString);
  }

  public List<ObjectNode> datasets() {
    return datasets.startingWith("");
  }

  public Optional<ObjectNode> findDataset(String project, String name) {
    return datasets.find(project + ":" + name);
  }

  public ObjectNode dataset(String project, String name) {
    return findDataset(project, name)
        .orElseThrow(() -> ServiceException.notFound("Dataset " + project + ":" + name));
  }

  public String location(TableId table) {
    return dataset(table.project(), table.dataset()).path("location").asString("US");
  }

  public ObjectNode createDataset(String project, String name, JsonNode given) {
    Rules.checkDatasetName(name);
    if (findDataset(project, name).isPresent()) {
      throw ServiceException.duplicate("Dataset " + project + ":" + name);
    }
    ObjectNode dataset = Json.patched(Json.object(), given);
    dataset
        .put("location", dataset.path("location").asString("US"))
        .put("kind", "bigquery#dataset")
        .put("id", project + ":" + name)
        .put("creationTime", Long.toString(clock.millis()));
    dataset.putObject("datasetReference").put("projectId", project).put("datasetId", name);
    return saveDataset(dataset);
  }

  public ObjectNode saveDataset(ObjectNode dataset) {
    Rules.checkLabels(dataset.path("labels"));
    datasets.put(dataset.path("id").asString(""), dataset);
    return dataset;
  }

  public void dropEmptyDataset(String project, String name) {
    if (!tablesIn(project, name).isEmpty()) {
      throw new ServiceException(
          400, "resourceInUse", "Dataset " + project + ":" + name + " is still in use");
    }
    datasets.remove(project + ":" + name);
  }

  public List<Table> tables() {
    return unexpired("");
  }

  public List<Table> tablesIn(String project, String dataset) {
    return unexpired(dataset(project, dataset).path("id").asString("") + ".");
  }

  public Optional<Table> find(TableId id) {
    return tables.find(id.legacy()).filter(table -> !table.hasExpired(clock.instant()));
  }

  public Table table(TableId id) {
    String location = location(id);
    return find(id)
        .orElseThrow(() ->
            ServiceException.notFound(
                "Table " + id.legacy() + " was not found in location " + location));
  }

  /** Whether a table of this name was dropped or truncated in the last minute. */
  public boolean wasJustEmptied(TableId id) {
    return emptied.getOrDefault(id, Instant.EPOCH).plus(RECENTLY).isAfter(clock.instant());
  }

  /** Creates a table from a REST resource, with the defaults of its dataset. */
  public Table create(TableId id, JsonNode given) {
    ObjectNode dataset = dataset(id.project(), id.dataset());
    Instant now = clock.instant();
    tables.startingWith("").stream().filter(table -> table.hasExpired(now)).forEach(this::drop);
    requireFree(id);
    ObjectNode resource = Json.patched(Json.object(), given);
    if (resource.has("view")
        || resource.has("materializedView")
        || resource.has("externalDataConfiguration")) {
      throw ServiceException.unsupported("views and external tables");
    }
    resource.put("kind", "bigquery#table").put("type", "TABLE").put("location", location(id));
    resource.put("creationTime", Long.toString(now.toEpochMilli()));
    resource.withObjectProperty(Table.PRIVATE).put("number", Temporals.micros(now));
    if (!resource.has("expirationTime") && dataset.has("defaultTableExpirationMs")) {
      resource.put(
          "expirationTime",
          Long.toString(now.toEpochMilli() + dataset.path("defaultTableExpirationMs").asLong(0)));
    }
    if (!resource.has("encryptionConfiguration") && dataset.has("defaultEncryptionConfiguration")) {
      resource.set("encryptionConfiguration", dataset.get("defaultEncryptionConfiguration"));
    }
    Table table = save(id, resource);
    database.execute(
        Layout.plainFields(table).stream()
            .map(field -> ", " + declaration(field))
            .collect(
                joining(
                    "",
                    "CREATE TABLE %s (%s TIMESTAMP, %s TINYINT, %s BIGINT"
                        .formatted(Layout.table(table), Layout.ARRIVED, Layout.ROUTE, Layout.LINK),
                    ")")));
    table.records().forEach(record -> addStorage(table, record));
    return table;
  }

  /** Changes a definition. A field with the slot of an old one is that column; the rest are new. */
  public Table alter(Table before, ObjectNode resource) {
    TableId id = TableId.of(resource.path("tableReference"));
    if (!id.equals(before.id())) {
      tables
          .find(id.legacy())
          .filter(table -> table.hasExpired(clock.instant()))
          .ifPresent(this::drop);
      requireFree(id);
      tables.remove(before.id().legacy());
    }
    Table after = save(id, resource);
    Map<Integer, Field> gone = new HashMap<>();
    before.fields().forEach(field -> gone.put(field.slot(), field));
    String alter = "ALTER TABLE " + Layout.table(after);
    for (Field field : after.fields()) {
      Field old = gone.remove(field.slot());
      if (old == null) {
        addStorage(after, field);
      } else if (!old.type().equals(field.type())) {
        // DuckDB cannot replay an ALTER that calls Java from its log, so the table is rewritten.
        database.execute(
            "CREATE OR REPLACE TABLE %1$s AS SELECT * REPLACE (%2$s AS %3$s) FROM %1$s"
                .formatted(Layout.table(after), Change.widened(old, field), Layout.column(field)));
      }
    }
    for (Field old : gone.values()) {
      database.execute(
          old.kind() == Kind.STRUCT
              ? "DROP TABLE " + Layout.sideTable(before, old)
              : alter + " DROP " + Layout.column(old));
    }
    return after;
  }

  public void drop(Table table) {
    tables.remove(table.id().legacy());
    onStorage("DROP TABLE ", table);
  }

  void truncate(Table table) {
    onStorage("DELETE FROM ", table);
  }

  private void onStorage(String command, Table table) {
    database.execute(command + Layout.table(table));
    table.records().forEach(record -> database.execute(command + Layout.sideTable(table, record)));
    Instant now = clock.instant();
    emptied.values().removeIf(time -> time.plus(RECENTLY).isBefore(now));
    emptied.put(table.id(), now);
  }

  private void requireFree(TableId id) {
    if (find(id).isPresent()) {
      throw ServiceException.duplicate("Table " + id.legacy());
    }
  }

  private Table save(TableId id, ObjectNode resource) {
    resource.set("tableReference", id.toJson());
    resource.put("id", id.legacy()).put("lastModifiedTime", Long.toString(clock.millis()));
    resource.put("etag", Long.toHexString(Temporals.micros(clock.instant())));
    if (resource.at("/timePartitioning/requirePartitionFilter").asBoolean(false)) {
      resource
          .put("requirePartitionFilter", true)
          .withObjectProperty("timePartitioning")
          .remove("requirePartitionFilter");
    }
    ObjectNode hidden = resource.withObjectProperty(Table.PRIVATE);
    int slots = hidden.path("slots").asInt(0);
    for (JsonNode field : resource.at("/schema/fields")) {
      if (field instanceof ObjectNode column && !column.has(Field.SLOT)) {
        column.put(Field.SLOT, slots++);
      }
    }
    hidden.put("slots", slots);
    Table table = new Table(resource);
    Rules.check(table);
    tables.put(id.legacy(), table);
    return table;
  }

  private void addStorage(Table table, Field field) {
    database.execute(
        field.kind() == Kind.STRUCT
            ? "CREATE TABLE %s (%s BIGINT, %s)"
                .formatted(Layout.sideTable(table, field), Layout.LINK, declaration(field))
            : "ALTER TABLE " + Layout.table(table) + " ADD " + declaration(field));
  }

  private List<Table> unexpired(String prefix) {
    Instant now = clock.instant();
    return tables.startingWith(prefix).stream().filter(table -> !table.hasExpired(now)).toList();
  }

  private static String declaration(Field field) {
    return Layout.column(field) + " " + Layout.type(field.type());
  }
}
