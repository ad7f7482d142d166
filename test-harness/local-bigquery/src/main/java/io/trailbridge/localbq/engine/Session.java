package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.Switches;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Query;
import io.trailbridge.localbq.syntax.Statement;
import io.trailbridge.localbq.translate.Change;
import io.trailbridge.localbq.translate.Environment;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Reading;
import io.trailbridge.localbq.translate.Scan;
import io.trailbridge.localbq.translate.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs the statements of one script in turn, each inside a transaction of the database. */
final class Session implements Environment {
  private static final int MOST_TABLES_MUTATED = 100;
  private static final int MOST_TABLES_READ = 1_000;

  private final Service service;
  private final Resolver resolver;
  private Instant now;
  private @Nullable Long rowCount;
  private @Nullable Set<TableId> mutatedInTransaction;

  Session(Service service, Caller caller) {
    this.service = service;
    this.resolver = new Resolver(service.catalog(), caller);
    this.now = service.clock().instant();
  }

  /** Cuts a script into the parts that commit together: transactions, and statements outside. */
  static List<List<Statement.Written>> units(List<Statement.Written> script) {
    List<List<Statement.Written>> units = new ArrayList<>();
    boolean open = false;
    for (Statement.Written written : script) {
      if (!open) {
        units.add(new ArrayList<>());
      }
      units.getLast().add(written);
      if (written.statement() instanceof Statement.Transaction boundary) {
        open = boundary == Statement.Transaction.BEGIN;
      }
    }
    return units;
  }

  /** Does a unit's work, and says whether it is kept: a transaction without a COMMIT is not. */
  boolean perform(List<Statement.Written> unit, Runnable work) {
    boolean kept =
        unit.getFirst().statement() != Statement.Transaction.BEGIN
            || unit.getLast().statement() == Statement.Transaction.COMMIT;
    if (kept) {
      service.database().atomically(work);
    } else {
      service.database().tentatively(work);
    }
    return kept;
  }

  Outcome run(Statement statement) {
    if (!inTransaction()) {
      now = service.clock().instant();
    }
    Outcome outcome =
        switch (statement) {
          case Statement.Select(Query query) -> select(query);
          case Statement.Assert assertion -> check(assertion);
          case Statement.Transaction boundary -> delimit(boundary);
          case Statement.Dml dml -> new Mutation(service, this).run(dml);
          case Statement.Ddl ddl -> {
            if (inTransaction()) {
              throw ServiceException.invalidQuery(
                  "DDL statements on permanent objects are not supported in a transaction");
            }
            yield new Definitions(service, this).run(ddl);
          }
        };
    JsonNode changed = outcome.statistics().path("numDmlAffectedRows");
    rowCount = changed.isMissingNode() ? null : changed.asLong();
    if (isClient() && service.switches().isOn(Switch.ROWS_LATE_TO_QUERIES)) {
      outcome.bill().keySet().forEach(table -> service.lastRead().put(table, now));
    }
    return outcome;
  }

  /** Checks and prices a query or DML without running it. */
  Outcome estimate(Statement statement) {
    return switch (statement) {
      case Statement.Select(Query query) -> select(query);
      case Statement.Truncate truncate ->
          Outcome.free("TRUNCATE_TABLE", table(truncate.target().path()).id());
      case Statement.Dml dml -> {
        Change change = Change.of(dml, this);
        yield new Outcome(
            Mutation.type(dml),
            bill(change.scans(), change.rewritten()),
            change.target().id(),
            Json.object(),
            null);
      }
      default -> Outcome.free("SCRIPT", null);
    };
  }

  /** The value of an expression that reads no table. */
  @Nullable Object evaluate(Expr expression, Type type, String place) {
    return value(Reading.of(expression, type, place, this));
  }

  /** Checks scans against the limits that apply to clients, and prices them. */
  Map<TableId, Long> bill(List<Scan> scans, @Nullable Scan rewritten) {
    if (!(resolver.caller() instanceof Caller.Client client)) {
      return Map.of();
    }
    scans.forEach(Scan::checkPartitionFilter);
    if (scans.stream().map(scan -> scan.table().id()).distinct().count() > MOST_TABLES_READ) {
      throw new ServiceException(
          400,
          "resourcesExceeded",
          "Too many tables, views and user-defined functions for query: Max: 1000");
    }
    service.meter().check(Quota.MEBIBYTES_SCANNED, client.project());
    return service.billing().bill(scans, rewritten);
  }

  /** Notes DML on a table, within the limits of a transaction and of the table's rate. */
  void willMutate(Table table) {
    if (mutatedInTransaction != null
        && mutatedInTransaction.add(table.id())
        && mutatedInTransaction.size() > MOST_TABLES_MUTATED) {
      throw new ServiceException(
          400, "resourcesExceeded", "A transaction can mutate data in at most 100 tables");
    }
    if (isClient()) {
      service.meter().take(Quota.DML, table.id());
      service.meter().count(Quota.forUpdatesOf(table), table.id(), 1);
    }
  }

  void take(Quota quota, Object subject) {
    if (isClient()) {
      service.meter().take(quota, subject);
    }
  }

  Resolver resolver() {
    return resolver;
  }

  boolean inTransaction() {
    return mutatedInTransaction != null;
  }

  boolean isClient() {
    return resolver.caller() instanceof Caller.Client;
  }

  @Override
  public Table table(List<String> path) {
    return service.catalog().table(resolver.id(path));
  }

  @Override
  public List<Table> tablesIn(List<String> dataset) {
    if (dataset.getLast().startsWith("region-")) {
      throw ServiceException.unsupported("INFORMATION_SCHEMA of a region; name a dataset");
    }
    return service.catalog().tablesIn(resolver.project(dataset), dataset.getLast());
  }

  @Override
  public Instant now() {
    return now;
  }

  @Override
  public @Nullable Long rowCount() {
    return rowCount;
  }

  @Override
  public String visibleRows(Table table) {
    String visible = Layout.unexpired(table, now);
    Switches switches = service.switches();
    if (isClient() && inTransaction() && switches.isOn(Switch.TRANSACTIONS_MISS_FRESH_ROWS)) {
      return visible + " AND NOT " + Layout.streamedWithin(Layout.FRESH, now);
    }
    if (isClient() && switches.isOn(Switch.ROWS_LATE_TO_QUERIES)) {
      Duration unread =
          Duration.between(
              service.lastRead().getOrDefault(table.id(), now.minus(Layout.FRESH)), now);
      return visible + " AND NOT " + Layout.streamedWithin(unread, now);
    }
    return visible;
  }

  private Outcome select(Query query) {
    Reading rows = Reading.of(query, this);
    return new Outcome("SELECT", bill(rows.scans(), null), null, Json.object(), rows);
  }

  private Outcome check(Statement.Assert assertion) {
    Reading condition = Reading.of(assertion.condition(), Type.BOOL, "ASSERT expression", this);
    Map<TableId, Long> bill = bill(condition.scans(), null);
    if (!Boolean.TRUE.equals(value(condition))) {
      throw ServiceException.invalidQuery(assertion.message());
    }
    return new Outcome("ASSERT", bill, null, Json.object(), null);
  }

  private @Nullable Object value(Reading reading) {
    String text = service.database().rows(reading.asText()).getFirst().getFirst();
    return text == null ? null : Wire.read(reading.columns().getFirst().type(), text);
  }

  private Outcome delimit(Statement.Transaction boundary) {
    boolean begins = boundary == Statement.Transaction.BEGIN;
    if (begins == inTransaction()) {
      throw ServiceException.invalidQuery(
          begins
              ? "A transaction cannot be started within another"
              : "Cannot " + boundary + " without an active transaction");
    }
    mutatedInTransaction = begins ? new HashSet<>() : null;
    return Outcome.free(boundary + "_TRANSACTION", null);
  }
}
