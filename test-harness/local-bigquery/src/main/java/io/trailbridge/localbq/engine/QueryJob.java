package io.trailbridge.localbq.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.LoggedStatement;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.syntax.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a query job. Each part of a script commits together with a record of the job, so that after
 * a crash the job is either unknown and without effect, or has ended.
 */
final class QueryJob {
  private static final Duration READ_TIME = Duration.ofSeconds(1);
  private static final Duration WRITE_TIME = Duration.ofSeconds(2);
  private static final List<String> NOT_FOR_SCRIPTS =
      List.of(
          "destinationEncryptionConfiguration",
          "destinationTable",
          "createDisposition",
          "writeDisposition");

  private final Service service;
  private final Job job;
  private final Session session;
  private final List<Statement.Written> script;
  private final List<ObjectNode> children = new ArrayList<>();
  private int childrenSaved;
  private long billed;

  QueryJob(Service service, Job job, List<Statement.Written> script) {
    this.service = service;
    this.job = job;
    this.session = new Session(service, job.caller());
    this.script = script;
    JsonNode query = job.configuration().path("query");
    for (String property : NOT_FOR_SCRIPTS) {
      if (query.has(property) && script.size() > 1) {
        throw ServiceException.invalid(
            "configuration.query." + property + " cannot be set for scripts");
      }
    }
    if (query.path("useLegacySql").asBoolean(true)
        || query.path("createSession").asBoolean(false)
        || query.has("destinationTable")
        || !query.path("tableDefinitions").isEmpty()) {
      throw ServiceException.unsupported(
          "legacy SQL, sessions, destination tables or tableDefinitions");
    }
  }

  boolean isTransaction() {
    return script.stream().anyMatch(written -> written.statement() == Statement.Transaction.BEGIN);
  }

  /** The tables in which it may update or delete. */
  Set<TableId> mutated() {
    List<List<String>> targets = new ArrayList<>();
    for (Statement.Written written : script) {
      if (written.statement() instanceof Statement.Dml dml
          && !Mutation.type(dml).equals("INSERT")) {
        targets.add(dml.target().path());
      }
    }
    return session.resolver().existing(targets).stream().map(Table::id).collect(Collectors.toSet());
  }

  /** A dry run. As on BigQuery, it stops at the first DDL, on which the rest may depend. */
  ObjectNode estimate() {
    for (Statement.Written written :
        script.stream().takeWhile(w -> !(w.statement() instanceof Statement.Ddl)).toList()) {
      Outcome outcome = session.estimate(written.statement());
      billed += outcome.bytesBilled();
      describe(job, outcome);
    }
    summarize();
    job.statistics().withObjectProperty("query").put("totalBytesBilled", "0");
    return job.ended(null, service.clock().instant());
  }

  void run() {
    List<List<Statement.Written>> units = Session.units(script);
    try {
      for (int i = 0; i < units.size(); i++) {
        List<Statement.Written> unit = units.get(i);
        ServiceException ifCrashed = i + 1 < units.size() ? Failure.INTERNAL.toException() : null;
        boolean kept =
            session.perform(
                unit,
                () -> {
                  unit.forEach(this::runStatement);
                  save(ifCrashed);
                });
        if (!kept) {
          service.database().atomically(() -> save(ifCrashed));
        }
        childrenSaved = children.size();
      }
    } catch (ServiceException e) {
      service.database().atomically(() -> save(e));
    }
  }

  private void runStatement(Statement.Written written) {
    Statement statement = written.statement();
    Job own = script.size() == 1 ? job : child(written.text());
    List<Table> named =
        StatementLog.isOn() ? session.resolver().existing(written.paths()) : List.of();
    Outcome outcome = Outcome.free("SCRIPT", null);
    ServiceException error = null;
    try {
      outcome = session.run(statement);
      checkAffordable(outcome);
      describe(own, outcome);
      if (outcome.rows() != null) {
        ObjectNode results = service.jobStore().saveResult(job.project(), outcome.rows()).toJson();
        own.configuration().withObjectProperty("query").set("destinationTable", results);
        job.configuration().withObjectProperty("query").set("destinationTable", results);
      }
    } catch (ServiceException e) {
      error = e;
      outcome = Outcome.free(outcome.type(), null);
    }
    // A statement about a missing table has no schema to be judged against.
    if (StatementLog.isOn() && (error == null || !error.reason().equals("notFound"))) {
      StatementLog.record(written.text(), named);
    }
    billed += outcome.bytesBilled();
    service
        .meter()
        .count(Quota.MEBIBYTES_SCANNED, job.project(), outcome.bytesBilled() / Billing.MEBIBYTE);
    service
        .meter()
        .log(
            new LoggedStatement(
                job.id(),
                written.text(),
                outcome.bytesBilled(),
                error == null ? null : error.getMessage()),
            outcome.bill());
    service
        .clock()
        .spend(
            statement instanceof Statement.Dml || statement instanceof Statement.Ddl
                ? WRITE_TIME
                : READ_TIME);
    if (script.size() > 1) {
      children.add(own.ended(error, service.clock().instant()));
    }
    if (error != null) {
      throw error;
    }
  }

  private void checkAffordable(Outcome outcome) {
    long most = job.configuration().at("/query/maximumBytesBilled").asLong(0);
    if (most > 0 && billed + outcome.bytesBilled() > most) {
      throw new ServiceException(
          400, "bytesBilledLimitExceeded", "Query exceeded limit for bytes billed: " + most);
    }
  }

  private Job child(String sql) {
    ObjectNode configuration = Json.object();
    configuration.putObject("query").put("query", sql).put("useLegacySql", false);
    if (job.configuration().has("labels")) {
      configuration.set("labels", job.configuration().get("labels"));
    }
    String id =
        "script_job_"
            + UUID.nameUUIDFromBytes(job.id().getBytes(UTF_8)).toString().replace("-", "")
            + "_"
            + children.size();
    Job child =
        new Job(job.project(), job.location(), id, configuration, service.clock().instant());
    child.statistics().put("parentJobId", job.id());
    return child;
  }

  private static void describe(Job job, Outcome outcome) {
    ObjectNode statistics =
        bytes(job, outcome.bytesBilled())
            .put("statementType", outcome.type())
            .setAll(outcome.statistics());
    Set<TableId> referenced = new LinkedHashSet<>(outcome.bill().keySet());
    TableId target = outcome.target();
    if (target != null) {
      job.configuration().withObjectProperty("query").set("destinationTable", target.toJson());
      if (statistics.has("dmlStats")) {
        referenced.add(target);
      } else {
        statistics.set("ddlTargetTable", target.toJson());
      }
    }
    referenced.forEach(
        table -> statistics.withArrayProperty("referencedTables").add(table.toJson()));
    if (outcome.rows() != null) {
      outcome
          .rows()
          .resultColumns()
          .forEach(
              c -> statistics.withArray("/schema/fields").add(Field.describe(c.name(), c.type())));
    }
  }

  private static ObjectNode bytes(Job job, long billed) {
    String bytes = Long.toString(billed);
    return job.statistics()
        .put("totalBytesProcessed", bytes)
        .putObject("query")
        .put("totalBytesProcessed", bytes)
        .put("totalBytesBilled", bytes);
  }

  private void summarize() {
    if (script.size() > 1) {
      bytes(job, billed).put("statementType", "SCRIPT");
      job.statistics().put("numChildJobs", Integer.toString(children.size()));
    }
  }

  private void save(@Nullable ServiceException error) {
    summarize();
    children.subList(childrenSaved, children.size()).forEach(service.jobStore()::save);
    service.jobStore().save(job.ended(error, service.clock().instant()));
  }
}
