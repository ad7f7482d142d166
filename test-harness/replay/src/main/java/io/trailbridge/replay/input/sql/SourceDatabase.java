package io.trailbridge.replay.input.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import org.h2.Driver;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.jdbc.JdbcConnection;
import org.h2.schema.TriggerObject;
import org.h2.table.Column;
import org.h2.table.Table;
import org.h2.table.TableType;
import org.h2.util.StringUtils;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;

/**
 * A private H2 database that reports each row it changes. The script's user is no administrator, so
 * a script can reach no file, server or Java class.
 *
 * <p>Between statements, every table has one trigger, and {@code tablesByTrigger} holds its current
 * definition.
 */
final class SourceDatabase implements AutoCloseable {
  /** A changed row, before it has a place in the trail. */
  record Change(TableDefinition table, Kind kind, List<Cell> before, List<Cell> after) {}

  private final Connection admin;
  private final Connection user;
  private final java.sql.Statement statement;
  private final SessionLocal session;
  private final Consumer<Change> changes;
  private final Map<String, TableDefinition> tablesByTrigger = new LinkedHashMap<>();
  private int triggers;

  SourceDatabase(Consumer<Change> changes) throws SQLException {
    this.changes = changes;
    String url = "jdbc:h2:mem:" + UUID.randomUUID();
    admin =
        new Driver()
            .connect(
                url + ";MODE=Oracle;IGNORE_CATALOGS=TRUE;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0",
                new Properties());
    administer("CREATE USER script PASSWORD ''; GRANT ALTER ANY SCHEMA TO script");
    administer("CREATE SEQUENCE PUBLIC.\"guids\"");
    user = new Driver().connect(url + ";USER=script;PASSWORD=;TIME ZONE=UTC", new Properties());
    user.setAutoCommit(false);
    session = (SessionLocal) ((JdbcConnection) user).getSession();
    statement = user.createStatement();
    statement.setEscapeProcessing(false);
    statement.execute("CALL RAND(0)");
  }

  void execute(String sql) throws SQLException {
    ScopedValue.where(Capture.DATABASE, this).call(() -> statement.execute(sql));
  }

  /** Runs DDL on an object. The rows of a table that is created from a query count as inserted. */
  void define(QualifiedName object, List<String> statements) throws SQLException {
    boolean isNew = find(object).isEmpty();
    // ALTER TABLE would copy the trigger, which only an administrator may do.
    for (Map.Entry<String, TableDefinition> watched : tablesByTrigger.entrySet()) {
      if (watched.getValue().name().equals(object)) {
        administer("DROP TRIGGER " + quoted(object.schema(), watched.getKey()));
      }
    }
    for (String sql : statements) {
      for (String domain : OracleTypes.domainsFor(sql)) {
        execute(domain);
      }
      execute(sql);
    }
    boolean othersMayChange = !statements.getFirst().startsWith("CREATE TABLE");
    Map<String, TableDefinition> known = new HashMap<>(tablesByTrigger);
    tablesByTrigger.clear();
    for (Table table : session.getDatabase().getAllTablesAndViews()) {
      if (table.getTableType() != TableType.TABLE || table.isTemporary()) {
        continue;
      }
      List<TriggerObject> existing = table.getTriggers();
      if (existing == null || existing.isEmpty()) {
        TableDefinition definition = definition(table);
        watch(definition);
        if (isNew) {
          rows(definition)
              .forEach(row -> changes.accept(new Change(definition, Kind.INSERT, List.of(), row)));
        }
      } else {
        String trigger = existing.getFirst().getName();
        TableDefinition former = known.get(trigger);
        TableDefinition definition = former == null || othersMayChange ? definition(table) : former;
        tablesByTrigger.put(
            trigger, former != null && former.equals(definition) ? former : definition);
      }
    }
  }

  void createSchema(String name) throws SQLException {
    execute("CREATE SCHEMA IF NOT EXISTS " + StringUtils.quoteIdentifier(name));
  }

  String currentSchema() {
    return session.getCurrentSchemaName();
  }

  /** Sets what {@code SYSDATE} and its kin return. */
  void setTime(Instant time) {
    session.setVariable("NOW", ValueVarchar.get(time.toString()));
  }

  Optional<TableDefinition> find(QualifiedName name) {
    return tablesByTrigger.values().stream().filter(table -> table.name().equals(name)).findFirst();
  }

  List<SourceTable> tables() throws SQLException {
    List<SourceTable> tables = new ArrayList<>();
    for (TableDefinition table : tablesByTrigger.values()) {
      tables.add(new SourceTable(table, rows(table)));
    }
    tables.sort(Comparator.comparing(table -> table.definition().name().toString()));
    return tables;
  }

  void captured(
      String trigger, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after)
      throws SQLException {
    TableDefinition table = requireNonNull(tablesByTrigger.get(trigger));
    Kind kind = before == null ? Kind.INSERT : after == null ? Kind.DELETE : Kind.UPDATE;
    changes.accept(
        new Change(table, kind, OracleTypes.image(table, before), OracleTypes.image(table, after)));
  }

  private void watch(TableDefinition table) throws SQLException {
    String trigger = "capture " + ++triggers;
    administer(
        "CREATE TRIGGER %s AFTER INSERT, UPDATE, DELETE ON %s FOR EACH ROW CALL '%s'"
            .formatted(
                quoted(table.name().schema(), trigger), quoted(table), Capture.class.getName()));
    tablesByTrigger.put(trigger, table);
  }

  private void administer(String sql) throws SQLException {
    try (java.sql.Statement asAdmin = admin.createStatement()) {
      asAdmin.execute(sql);
    }
  }

  private List<List<Cell>> rows(TableDefinition table) throws SQLException {
    List<List<Cell>> rows = new ArrayList<>();
    String columns =
        table.columns().stream()
            .map(column -> StringUtils.quoteIdentifier(column.name()))
            .collect(joining(", "));
    try (ResultSet result =
        statement.executeQuery("SELECT " + columns + " FROM " + quoted(table))) {
      while (result.next()) {
        @Nullable Object[] row = new Object[table.columns().size()];
        for (int i = 0; i < row.length; i++) {
          Object value = result.getObject(i + 1);
          row[i] =
              value instanceof java.sql.Timestamp
                  ? result.getObject(i + 1, LocalDateTime.class)
                  : value;
        }
        rows.add(OracleTypes.image(table, row));
      }
    }
    return rows;
  }

  private static String quoted(TableDefinition table) {
    return quoted(table.name().schema(), table.name().table());
  }

  private static String quoted(String schema, String name) {
    return StringUtils.quoteIdentifier(schema) + "." + StringUtils.quoteIdentifier(name);
  }

  private static TableDefinition definition(Table table) throws SQLException {
    List<ColumnDefinition> columns = new ArrayList<>();
    for (Column column : table.getColumns()) {
      columns.add(OracleTypes.define(column));
    }
    TableDefinition keyless =
        TableDefinition.of(
            new QualifiedName("", table.getSchema().getName(), table.getName()), columns);
    return key(table).map(keyless::withKey).orElse(keyless);
  }

  /** As GoldenGate chooses: the primary key, else a unique one, by preference without NULLs. */
  private static Optional<List<String>> key(Table table) {
    return table.getIndexes().stream()
        .filter(index -> index.getIndexType().isUnique() && !index.getIndexType().isScan())
        .min(
            Comparator.comparing((Index index) -> !index.getIndexType().isPrimaryKey())
                .thenComparing(
                    index -> Arrays.stream(index.getColumns()).anyMatch(Column::isNullable)))
        .map(index -> Arrays.stream(index.getColumns()).map(Column::getName).toList());
  }

  @Override
  public void close() throws SQLException {
    try (admin;
        user) {
      user.rollback();
    }
  }
}
