package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Partitioning;
import io.trailbridge.localbq.model.Rules;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Query;
import io.trailbridge.localbq.syntax.Statement;
import io.trailbridge.localbq.syntax.Statement.Alteration;
import io.trailbridge.localbq.syntax.Statement.ColumnChange;
import io.trailbridge.localbq.syntax.Statement.OnConflict;
import io.trailbridge.localbq.translate.Change;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Reading;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs one DDL statement. */
final class Definitions {
  /** How long after the last streamed row a table still counts as streamed to. */
  private static final Duration STREAMING = Duration.ofHours(5);

  private final Service service;
  private final Session session;
  private final Catalog catalog;
  private final Options options;

  Definitions(Service service, Session session) {
    this.service = service;
    this.session = session;
    this.catalog = service.catalog();
    this.options = new Options(session);
  }

  Outcome run(Statement.Ddl statement) {
    return switch (statement) {
      case Statement.CreateSchema create -> createSchema(create);
      case Statement.DropSchema drop -> dropSchema(drop);
      case Statement.CreateTable create -> createTable(create);
      case Statement.DropTable(List<String> path, OnConflict onConflict) ->
          onTable("DROP_TABLE", path, onConflict, catalog::drop);
      case Statement.AlterTable(
              List<String> path,
              OnConflict onConflict,
              List<Alteration> alterations) ->
          onTable("ALTER_TABLE", path, onConflict, table -> alter(table, alterations));
    };
  }

  private Outcome createSchema(Statement.CreateSchema create) {
    String project = session.resolver().project(create.path());
    String name = create.path().getLast();
    if (create.onConflict() == OnConflict.FAIL || catalog.findDataset(project, name).isEmpty()) {
      session.take(Quota.DATASET_UPDATES, project + ":" + name);
      String location =
          session.resolver().caller() instanceof Caller.Client client ? client.location() : "US";
      catalog.createDataset(
          project,
          name,
          options.applied(Json.object().put("location", location), create.options()));
    }
    return Outcome.free("CREATE_SCHEMA", null);
  }

  private Outcome dropSchema(Statement.DropSchema drop) {
    String project = session.resolver().project(drop.path());
    String name = drop.path().getLast();
    if (drop.onConflict() == OnConflict.FAIL || catalog.findDataset(project, name).isPresent()) {
      if (drop.cascade()) {
        catalog.tablesIn(project, name).forEach(catalog::drop);
      }
      catalog.dropEmptyDataset(project, name);
    }
    return Outcome.free("DROP_SCHEMA", null);
  }

  private Outcome onTable(
      String type, List<String> path, OnConflict onConflict, Consumer<Table> action) {
    TableId id = session.resolver().id(path);
    if (onConflict == OnConflict.FAIL || catalog.find(id).isPresent()) {
      Table table = catalog.table(id);
      session.take(Quota.forUpdatesOf(table), id);
      action.accept(table);
    }
    return Outcome.free(type, id);
  }

  private Outcome createTable(Statement.CreateTable create) {
    TableId id = session.resolver().id(create.path());
    Table old = catalog.find(id).orElse(null);
    if (old != null && create.onConflict() == OnConflict.SKIP) {
      return Outcome.free("CREATE_TABLE", id);
    }
    if (old != null && create.onConflict() == OnConflict.FAIL) {
      throw ServiceException.duplicate("Table " + id.legacy());
    }
    // It is built under another name, since its query may read the table that it replaces.
    TableId draft = new TableId(id.project(), id.dataset(), UUID.randomUUID().toString());
    Table table = catalog.create(draft, resource(create));
    session.take(Quota.forUpdatesOf(table), id);
    Map<TableId, Long> bill = Map.of();
    if (create.query() != null) {
      session.take(Quota.TABLE_MODIFICATIONS, id);
      Query.Source.Named target =
          new Query.Source.Named(List.of(id.project(), id.dataset(), draft.table()), null);
      Change change =
          Change.of(
              new Statement.InsertQuery(
                  target, table.fields().stream().map(Field::name).toList(), create.query()),
              session);
      bill = session.bill(change.scans(), null);
      ObjectNode _ = new Mutation(service, session).apply(change);
    }
    if (old != null) {
      if (!layout(old).equals(layout(table))) {
        throw ServiceException.invalidQuery(
            "Cannot replace a table with a different partitioning spec. Instead, DROP the table,"
                + " and then recreate it.");
      }
      catalog.drop(old);
    }
    catalog.alter(table, table.edit().set("tableReference", id.toJson()));
    return new Outcome(
        create.query() == null ? "CREATE_TABLE" : "CREATE_TABLE_AS_SELECT",
        bill,
        id,
        Json.object(),
        null);
  }

  private static List<JsonNode> layout(Table table) {
    JsonNode time = table.property("timePartitioning");
    return List.of(
        time.path("type"),
        time.path("field"),
        table.property("rangePartitioning"),
        table.property("clustering"));
  }

  private ObjectNode resource(Statement.CreateTable create) {
    ObjectNode resource = Json.object();
    ArrayNode fields = resource.putObject("schema").putArray("fields");
    create.columns().forEach(column -> fields.add(options.field(column)));
    if (fields.isEmpty() && create.query() != null) {
      for (Type.Member column : Reading.of(create.query(), session).columns()) {
        if (column.name().isEmpty()) {
          throw ServiceException.invalidQuery(
              "CREATE TABLE columns must be named, but column "
                  + (fields.size() + 1)
                  + " has no name");
        }
        fields.add(Field.describe(column.name(), column.type()));
      }
    }
    if (fields.isEmpty()) {
      throw ServiceException.invalidQuery("No column definitions in CREATE TABLE");
    }
    if (create.partitionBy() != null) {
      options.partition(resource, create.partitionBy());
    }
    create.clusterBy().forEach(resource.withArray("/clustering/fields")::add);
    if (create.clusterBy().isEmpty()) {
      resource.remove("clustering");
    }
    setPrimaryKey(resource, create.primaryKey());
    return options.applied(resource, create.options());
  }

  private static void setPrimaryKey(ObjectNode resource, List<String> columns) {
    resource.remove("tableConstraints");
    columns.forEach(
        column -> resource.withArray("/tableConstraints/primaryKey/columns").add(column));
  }

  private void alter(Table before, List<Alteration> alterations) {
    ObjectNode resource = before.edit();
    for (Alteration alteration : alterations) {
      ArrayNode fields = resource.withArray("/schema/fields");
      switch (alteration) {
        case Alteration.AddColumn add ->
            addColumn(fields, options.field(add.column()), add.onConflict());
        case Alteration.OfColumn(String column, OnConflict onConflict, ColumnChange change) -> {
          int index = indexOf(fields, column);
          if (index >= 0) {
            changeColumn(before, fields, index, change);
          } else if (onConflict == OnConflict.FAIL) {
            throw ServiceException.invalidQuery("Column not found: " + column);
          }
        }
        case Alteration.SetOptions set -> resource = options.applied(resource, set.options());
        case Alteration.SetPrimaryKey key -> setPrimaryKey(resource, key.columns());
        case Alteration.RenameTable(List<String> path) -> {
          if (path.size() > 1 || !before.primaryKey().isEmpty()) {
            throw ServiceException.invalidQuery(
                "A table can be renamed only to a name without a dataset, and only if it has no"
                    + " primary key");
          }
          refuseWhileStreaming(before);
          resource.withObjectProperty("tableReference").put("tableId", path.getFirst());
        }
      }
    }
    service.billing().reshaped(catalog.alter(before, resource));
  }

  private static void addColumn(ArrayNode fields, ObjectNode json, OnConflict onConflict) {
    Field field = Field.of(json);
    if (field.isRequired() || field.defaultExpression().isPresent()) {
      throw ServiceException.invalidQuery(
          "Cannot add required fields, or fields with a default value, to an existing schema: "
              + field.name());
    }
    if (indexOf(fields, field.name()) < 0) {
      fields.add(json);
    } else if (onConflict == OnConflict.FAIL) {
      throw ServiceException.invalidQuery("Column already exists: " + field.name());
    }
  }

  private void changeColumn(Table table, ArrayNode fields, int index, ColumnChange change) {
    ObjectNode json = (ObjectNode) fields.get(index);
    Field field = Field.of(json);
    if (!(change instanceof ColumnChange.Amend)) {
      refuseWhileStreaming(table);
      Partitioning partitioning = table.partitioning();
      if (table.clustering().contains(field)
          || table.primaryKey().contains(field)
          || (partitioning != null && field.equals(partitioning.column()))) {
        throw ServiceException.invalidQuery(
            "Column "
                + field.name()
                + " cannot be dropped, renamed or retyped: it is a partitioning, clustering or"
                + " primary key column");
      }
    }
    switch (change) {
      case ColumnChange.Amend(Statement.ColumnSpec patch) ->
          fields.set(index, Json.patched(json, options.field(patch)));
      case ColumnChange.Rename(String name) -> json.put("name", name);
      case ColumnChange.Drop _ -> {
        if (fields.size() == 1) {
          throw ServiceException.invalidQuery("Cannot drop the only column of " + table.id());
        }
        fields.remove(index);
      }
      case ColumnChange.Retype(ObjectNode type) -> {
        Field wider =
            Field.of(json.remove(List.of("maxLength", "precision", "scale")).setAll(type));
        if (!Rules.widens(field, wider)) {
          throw ServiceException.invalidQuery(
              "ALTER TABLE ALTER COLUMN SET DATA TYPE requires that the existing column type (%s) is assignable to the new type (%s)"
                  .formatted(field.declaredType(), wider.declaredType()));
        }
      }
    }
  }

  private void refuseWhileStreaming(Table table) {
    if (session.isClient()
        && service.rowsWhere(table, Layout.streamedWithin(STREAMING, session.now())) > 0) {
      throw ServiceException.invalidQuery(
          "Table "
              + table.id()
              + " cannot be altered in this way because it has a streaming buffer attached");
    }
  }

  private static int indexOf(ArrayNode fields, String name) {
    return IntStream.range(0, fields.size())
        .filter(i -> fields.get(i).path("name").asString("").equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }
}
