package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.syntax.Statement;
import io.trailbridge.localbq.translate.Change;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Layout.Route;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Runs one DML statement: plans every row's fate, checks the plan, then deletes and inserts. */
final class Mutation {
  private static final int MOST_PARTITIONS_CHANGED = 4_000;
  private static final int MOST_PARTITIONS = 10_000;

  private final Service service;
  private final Session session;
  private final Database database;

  Mutation(Service service, Session session) {
    this.service = service;
    this.session = session;
    this.database = service.database();
  }

  static String type(Statement.Dml statement) {
    return switch (statement) {
      case Statement.InsertValues _, Statement.InsertQuery _ -> "INSERT";
      case Statement.Update _ -> "UPDATE";
      case Statement.Delete _ -> "DELETE";
      case Statement.Merge _ -> "MERGE";
      case Statement.Truncate _ -> "TRUNCATE_TABLE";
    };
  }

  Outcome run(Statement.Dml statement) {
    if (statement instanceof Statement.Truncate) {
      return truncate(session.table(statement.target().path()));
    }
    Change change = Change.of(statement, session);
    session.willMutate(change.target());
    Map<TableId, Long> bill = session.bill(change.scans(), change.rewritten());
    return new Outcome(type(statement), bill, change.target().id(), apply(change), null);
  }

  /** Applies a change, and returns its statistics. */
  ObjectNode apply(Change change) {
    Table table = change.target();
    database.execute("CREATE TEMP TABLE plan AS " + change.sql());
    long[] counts =
        database.numbers(
            """
            SELECT count(*) FILTER (%1$s = 'I'), count(*) FILTER (%1$s = 'U'), count(%2$s), count(DISTINCT %2$s),
              max(%3$s), sum(%4$s) FROM plan
            """
                .formatted(
                    Change.VERB,
                    Change.OLD_ROW,
                    Change.WAS_FRESH,
                    Billing.mostWidth(table.fields())));
    long inserted = counts[0];
    long updated = counts[1];
    long touched = counts[3];
    if (change.updates() && counts[2] > touched) {
      throw ServiceException.invalidQuery(
          "UPDATE/MERGE must match at most one source row for each target row");
    }
    if (counts[4] == Route.INSERT_ALL.code()
        || (counts[4] == Route.WRITE_API.code() && session.inTransaction())) {
      refuseFreshRows(table);
    }
    if (touched > 0) {
      deletePlanned(table, touched);
    }
    if (inserted + updated > 0) {
      database.execute(
          "INSERT INTO %s SELECT * EXCLUDE (%s, %s, %s, %s) FROM plan WHERE %2$s != 'D'"
              .formatted(
                  Layout.table(table),
                  Change.VERB,
                  Change.OLD_ROW,
                  Change.OLD_PARTITION,
                  Change.WAS_FRESH));
    }
    if (table.partitioning() != null && inserted + touched > 0) {
      checkPartitions(table);
    }
    database.execute("DROP TABLE plan");
    service.billing().grew(table, counts[5]);
    return statistics(inserted, updated, touched - updated);
  }

  /** A row that DuckDB left behind would look like a duplicate that the client had written. */
  private void deletePlanned(Table table, long planned) {
    long deleted =
        database.update(
            "DELETE FROM %s WHERE rowid IN (SELECT %s FROM plan)"
                .formatted(Layout.table(table), Change.OLD_ROW));
    if (deleted != planned) {
      throw ServiceException.defect("DuckDB deleted %s rows of %s".formatted(deleted, planned));
    }
  }

  private Outcome truncate(Table table) {
    session.willMutate(table);
    long[] counts =
        database.numbers(
            "SELECT count(*), max(%s) FILTER (%s) FROM %s"
                .formatted(
                    Layout.ROUTE,
                    Layout.streamedWithin(Layout.FRESH, session.now()),
                    Layout.table(table)));
    boolean tolerated =
        service.switches().isOn(Switch.TRUNCATE_FRESH_ROWS) && !session.inTransaction();
    if (counts[1] == Route.INSERT_ALL.code()
        || (counts[1] == Route.WRITE_API.code() && !tolerated)) {
      refuseFreshRows(table);
    }
    service.catalog().truncate(table);
    return new Outcome("TRUNCATE_TABLE", Map.of(), table.id(), statistics(0, 0, counts[0]), null);
  }

  private void refuseFreshRows(Table table) {
    if (session.isClient()) {
      throw ServiceException.invalidQuery(
          "UPDATE or DELETE statement over table "
              + table.id()
              + " would affect rows in the streaming buffer, which is not supported");
    }
  }

  private void checkPartitions(Table table) {
    String partition = Layout.partitionStart(table, session.now());
    long[] partitions =
        database.numbers(
            "SELECT (SELECT count(DISTINCT p) FROM (SELECT %1$s AS p FROM plan UNION ALL SELECT %2$s FROM plan)), (SELECT count(DISTINCT %1$s) FROM %3$s)"
                .formatted(partition, Change.OLD_PARTITION, Layout.table(table)));
    if (partitions[0] > MOST_PARTITIONS_CHANGED || partitions[1] > MOST_PARTITIONS) {
      throw new ServiceException(
          400,
          "resourcesExceeded",
          "Too many partitions produced by query: it changes %s of %s, allowed %s of %s"
              .formatted(partitions[0], partitions[1], MOST_PARTITIONS_CHANGED, MOST_PARTITIONS));
    }
  }

  private static ObjectNode statistics(long inserted, long updated, long deleted) {
    ObjectNode statistics =
        Json.object().put("numDmlAffectedRows", Long.toString(inserted + updated + deleted));
    statistics
        .putObject("dmlStats")
        .put("insertedRowCount", Long.toString(inserted))
        .put("updatedRowCount", Long.toString(updated))
        .put("deletedRowCount", Long.toString(deleted));
    return statistics;
  }
}
