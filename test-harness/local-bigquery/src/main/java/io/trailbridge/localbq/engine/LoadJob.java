package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.translate.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs a load job from Avro files. The rows commit together with the record of the job. */
final class LoadJob {
  private static final Duration LOAD_TIME = Duration.ofSeconds(3);
  private static final int MOST_URIS = 10_000;

  private final Service service;
  private final Job job;
  private final JsonNode load;
  private final TableId destination;
  private final @Nullable Path upload;

  LoadJob(Service service, Job job, @Nullable Path upload) {
    this.service = service;
    this.job = job;
    this.load = job.configuration().path("load");
    this.destination = TableId.of(load.path("destinationTable"));
    this.upload = upload;
    service.meter().take(Quota.LOADS, job.project());
    service.meter().take(Quota.TABLE_MODIFICATIONS, destination);
    if (!load.path("sourceFormat").asString("").equals("AVRO")
        || !load.path("schemaUpdateOptions").isEmpty()) {
      throw ServiceException.unsupported("loading any format but AVRO, or schemaUpdateOptions");
    }
  }

  void run() {
    try {
      service.database().atomically(this::loadAll);
    } finally {
      service.clock().spend(LOAD_TIME);
      if (upload != null) {
        Folder.delete(upload);
      }
    }
  }

  private void loadAll() {
    TableId id =
        new Resolver(service.catalog(), job.caller())
            .id(List.of(destination.project(), destination.dataset(), destination.table()));
    List<Path> files = upload == null ? objects() : List.of(upload);
    Table table = null;
    long rows = 0;
    long bytes = 0;
    for (Path file : files) {
      try (AvroRows avro = new AvroRows(file, load)) {
        table = table == null ? prepare(id, avro.describe()) : table;
        rows +=
            service
                .rowStore()
                .add(table, avro.into(table.fields(), service.defaults(table)), Layout.Route.JOB);
        bytes += Files.size(file);
      } catch (IOException | AvroRuntimeException | DateTimeException e) {
        throw ServiceException.invalid(
            "Error while reading data, error message: The Apache Avro library failed to read the"
                + " file: "
                + e.getMessage());
      }
    }
    job.statistics()
        .putObject("load")
        .put("inputFiles", Integer.toString(files.size()))
        .put("inputFileBytes", Long.toString(bytes))
        .put("outputRows", Long.toString(rows))
        .put("badRecords", "0");
    service.jobStore().save(job.ended(null, service.clock().instant()));
  }

  private List<Path> objects() {
    List<String> uris = Json.strings(load.path("sourceUris"));
    if (uris.isEmpty() || uris.size() > MOST_URIS) {
      throw ServiceException.invalid("Load configuration must specify from 1 to 10000 source URIs");
    }
    return uris.stream().flatMap(uri -> service.buckets().files(uri).stream()).toList();
  }

  /** Creates or empties the table as the dispositions say. Truncation replaces its schema too. */
  private Table prepare(TableId id, ArrayNode inferred) {
    Catalog catalog = service.catalog();
    ObjectNode schema =
        Json.object()
            .set(
                "fields",
                load.at("/schema/fields").isEmpty()
                    ? inferred
                    : load.at("/schema/fields").deepCopy());
    if (catalog.find(id).isEmpty()
        && !load.path("createDisposition").asString("").equals("CREATE_NEVER")) {
      ObjectNode resource =
          ((ObjectNode) load)
              .deepCopy()
              .retain("timePartitioning", "rangePartitioning", "clustering")
              .set("schema", schema);
      if (load.has("destinationEncryptionConfiguration")) {
        resource.set("encryptionConfiguration", load.get("destinationEncryptionConfiguration"));
      }
      return create(id, resource);
    }
    Table table = catalog.table(id);
    service.meter().take(Quota.forUpdatesOf(table), id);
    String disposition = load.path("writeDisposition").asString("WRITE_APPEND");
    if (disposition.equals("WRITE_EMPTY") && service.rowsWhere(table, "true") > 0) {
      throw ServiceException.duplicate("Table " + id.legacy());
    }
    if (disposition.equals("WRITE_TRUNCATE")) {
      catalog.drop(table);
      ObjectNode resource = table.published().set("schema", schema);
      resource
          .putObject(Table.PRIVATE)
          .put("skew", table.property(Table.PRIVATE).path("skew").asLong(0));
      return create(id, resource);
    }
    if (disposition.equals("WRITE_TRUNCATE_DATA")) {
      catalog.truncate(table);
    }
    return table;
  }

  private Table create(TableId id, ObjectNode resource) {
    Table table = service.catalog().create(id, resource);
    service.billing().created(table);
    return table;
  }
}
