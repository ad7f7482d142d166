package io.trailbridge.replay.input.sql;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Commit;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.sql.SourceDatabase.Change;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.jdbc.JdbcException;
import org.jspecify.annotations.Nullable;

/**
 * One pass through a script. Statements run only as their events are asked for.
 *
 * <p>A transaction's changes stay in {@code open} until it ends, and only then get positions.
 */
final class ScriptRun implements Cursor<TrailEvent> {
  private static final Instant FIRST_TIME = Instant.parse("2026-01-01T00:00:00Z");
  private static final long FIRST_CSN = 1_000_000;
  private static final long TRANSACTIONS_PER_EPOCH = 10_000_000;
  private static final int RECORDS_PER_FILE = 1_000_000;
  private static final int RECORD_BYTES = 100;

  private static final Pattern NAME = Pattern.compile(Dialect.NAME);
  private static final Pattern SAVEPOINT =
      Pattern.compile("(?:SAVEPOINT|ROLLBACK(?: WORK)? TO(?: SAVEPOINT)?) (" + Dialect.NAME + ")");
  private static final Pattern SESSION =
      Pattern.compile("ALTER SESSION SET (CURRENT_SCHEMA|TIME_ZONE) ?= ?(.+)");
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "(?:GRANT|REVOKE|ANALYZE|(?:CREATE|ALTER) (?:USER|ROLE|SESSION|DATABASE|SYSTEM)|CREATE"
              + " SCHEMA|ALTER TABLE "
              + Dialect.QUALIFIED_NAME
              + " (?:ADD|DROP) SUPPLEMENTAL LOG) ");
  private static final Pattern OBJECT =
      Pattern.compile(
          "(?:RENAME|(?:CREATE|ALTER|DROP|TRUNCATE|COMMENT ON)(?: OR REPLACE| UNIQUE)?"
              + " (TABLE|COLUMN|INDEX|SEQUENCE|VIEW)(?: IF(?: NOT)? EXISTS)?) ("
              + Dialect.QUALIFIED_NAME
              + ")");

  private final Iterator<Supplier<StatementReader>> parts;
  private final SourceDatabase database;
  private final List<Change> open = new ArrayList<>();
  private final Map<String, Integer> savepoints = new HashMap<>();
  private final Deque<TrailEvent> ready = new ArrayDeque<>();
  private @Nullable StatementReader reader;
  private long transactions;
  private long records;

  ScriptRun(List<Supplier<StatementReader>> parts, int trailEpoch) {
    this.parts = parts.iterator();
    this.transactions = trailEpoch * TRANSACTIONS_PER_EPOCH;
    try {
      this.database = new SourceDatabase(open::add);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot start H2", e);
    }
    database.setTime(now());
  }

  @Override
  public @Nullable TrailEvent next() {
    while (ready.isEmpty() && (reader != null || parts.hasNext())) {
      if (reader == null) {
        reader = parts.next().get();
      }
      Statement statement = reader.next();
      if (statement == null) {
        reader.close();
        reader = null;
      }
      runOrRefuse(
          statement == null ? new Statement("the script's end", 0, "COMMIT", "COMMIT") : statement);
    }
    return ready.poll();
  }

  List<SourceTable> finalTables() {
    while (next() != null) {
      ready.clear();
    }
    try {
      return database.tables();
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot read H2's tables", e);
    }
  }

  private void runOrRefuse(Statement statement) {
    try {
      run(statement);
    } catch (SQLException e) {
      InputException refusal =
          statement.refusal(
              e instanceof JdbcException h2
                  ? h2.getOriginalMessage()
                  : String.valueOf(e.getMessage()));
      refusal.addSuppressed(e);
      throw refusal;
    }
  }

  private void run(Statement statement) throws SQLException {
    String code = statement.code();
    Matcher first = NAME.matcher(code);
    Matcher savepoint = SAVEPOINT.matcher(code);
    switch (first.lookingAt() ? first.group() : code.substring(0, 1)) {
      case "INSERT", "UPDATE", "DELETE", "MERGE", "SELECT", "WITH" ->
          database.execute(Dialect.query(code));
      case "COMMIT" -> commit();
      case "SAVEPOINT" -> {
        database.execute(code);
        savepoints.put(savepoint.matches() ? savepoint.group(1) : code, open.size());
      }
      case "ROLLBACK" -> {
        if (savepoint.matches()) {
          rollBackTo(savepoint.group(1));
        } else {
          database.execute(code);
          rollBack();
        }
      }
      default -> define(statement);
    }
  }

  private void define(Statement statement) throws SQLException {
    Matcher session = SESSION.matcher(statement.code());
    Matcher object = OBJECT.matcher(statement.code());
    if (session.matches()) {
      alterSession(session.group(1), session.group(2));
    } else if (WITHOUT_EFFECT.matcher(statement.code()).lookingAt()) {
      commit();
    } else if (object.lookingAt()) {
      commit();
      QualifiedName name = name(object.group(2), "COLUMN".equals(object.group(1)) ? 1 : 0);
      database.createSchema(name.schema());
      database.define(name, Dialect.definition(statement.code()));
      if (statement.code().startsWith("TRUNCATE")) {
        database
            .find(name)
            .ifPresent(table -> open.add(new Change(table, Kind.TRUNCATE, List.of(), List.of())));
      } else {
        ready.add(new TrailEvent.Ddl(name, statement.typed()));
      }
      commit();
    } else {
      throw statement.refusal(
          "cannot run a statement that begins \"%.40s\". A script holds DML, COMMIT, ROLLBACK, SAVEPOINT, and DDL for tables, indexes, sequences and views; it has no PL/SQL"
              .formatted(statement.code().replaceAll("\\p{Cc}", "?")));
    }
  }

  private void alterSession(String setting, String value) throws SQLException {
    if (setting.equals("TIME_ZONE")) {
      database.execute("SET TIME ZONE " + value);
    } else {
      commit();
      database.createSchema(value.replace("\"", ""));
      database.execute("SET SCHEMA " + value);
    }
  }

  private QualifiedName name(String text, int partsAfterTable) {
    List<String> names =
        NAME.matcher(text).results().map(part -> part.group().replace("\"", "")).toList();
    int table = Math.max(0, names.size() - 1 - partsAfterTable);
    return new QualifiedName(
        "", table > 0 ? names.get(table - 1) : database.currentSchema(), names.get(table));
  }

  private void commit() throws SQLException {
    database.execute("COMMIT");
    log("1", open.size() - 1);
  }

  /** Logs the work and then voids it, as a trail does after Extract is restarted. */
  private void rollBack() {
    boolean hadChanges = !open.isEmpty();
    log("2", -1);
    if (hadChanges) {
      ready.add(new TrailEvent.Rollback());
    }
  }

  private void rollBackTo(String savepoint) throws SQLException {
    Integer size = savepoints.get(savepoint);
    if (size == null) {
      throw new SQLException("this transaction has no savepoint " + savepoint);
    }
    database.execute("ROLLBACK TO SAVEPOINT " + savepoint);
    open.subList(size, open.size()).clear();
    savepoints.values().removeIf(later -> later > size);
  }

  private void log(String undoSegment, int lastIndex) {
    savepoints.clear();
    if (open.isEmpty()) {
      return;
    }
    Commit commit =
        new Commit(
            now(),
            Long.toString(FIRST_CSN + transactions),
            "0." + undoSegment + ".1." + transactions);
    for (int i = 0; i < open.size(); i++, records++) {
      Change change = open.get(i);
      TrailPosition position =
          new TrailPosition(
              records / RECORDS_PER_FILE, (records % RECORDS_PER_FILE + 10) * RECORD_BYTES);
      ready.add(
          new RowChange(
              change.table(),
              change.kind(),
              position,
              commit,
              i == lastIndex,
              change.before(),
              change.after(),
              Map.of()));
    }
    open.clear();
    transactions++;
    database.setTime(now());
  }

  private Instant now() {
    return FIRST_TIME.plusSeconds(transactions);
  }

  @Override
  public void close() {
    try (database) {
      if (reader != null) {
        reader.close();
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot stop H2", e);
    }
  }
}
