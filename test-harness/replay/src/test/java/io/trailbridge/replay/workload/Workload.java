package io.trailbridge.replay.workload;

import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.sql.SqlScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A random Oracle-style script, the same for the same seed: key changes, shifts and swaps on keys
 * of every indexable type, partial updates, large objects and rollbacks. Its tables are in the
 * schema {@code W}. It is a list of steps, each a transaction or a DDL statement, and any prefix is
 * a script too.
 */
public final class Workload {
  /** What a workload may hold beside changes to tables with keys. */
  public enum Feature {
    KEYLESS_TABLES,
    TRUNCATES,
    /** Columns are added with defaults, dropped, renamed and widened. */
    DDL,
    /**
     * After DDL, a name may get values that its former type cannot hold. That stops an audit log.
     */
    OUTGROWN_TYPES
  }

  private static final int STEPS = 14;

  /** One step, and the columns that it leaves, by {@code SCHEMA.TABLE.COLUMN}. */
  private record Step(String sql, Map<String, RandomTable.Column> columns) {}

  private final SplittableRandom random;
  private final List<RandomTable> tables = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  public Workload(long seed, Set<Feature> features) {
    random = new SplittableRandom(seed);
    for (int i = random.nextInt(1, 3); i > 0; i--) {
      tables.add(new RandomTable("W.T" + i, random, features));
    }
    add(tables.stream().map(RandomTable::create).toList());
    while (steps.size() < STEPS) {
      int draw = random.nextInt(16);
      if (draw == 0 && features.contains(Feature.TRUNCATES)) {
        add(List.of(anyTable().truncate()));
      } else if (draw <= 2 && features.contains(Feature.DDL)) {
        add(Stream.generate(anyTable()::alter).limit(random.nextInt(1, 4)).toList());
      } else {
        add(transaction());
      }
    }
  }

  /** With every feature. */
  public static Workload forMirrors(long seed) {
    return new Workload(seed, Set.of(Feature.values()));
  }

  public static Workload forAuditLogs(long seed) {
    return new Workload(seed, Set.of(Feature.KEYLESS_TABLES, Feature.TRUNCATES, Feature.DDL));
  }

  public SqlScript script() {
    return SqlScript.of(sql(steps()));
  }

  public int steps() {
    return steps.size();
  }

  /** The text of the first steps. */
  public String sql(int count) {
    return steps.stream().limit(count).map(Step::sql).collect(joining());
  }

  /** The tables that can have a history, as {@code SCHEMA.TABLE}. */
  public List<String> keyedTables() {
    return tables.stream().filter(RandomTable::hasKey).map(table -> table.name).toList();
  }

  /**
   * The name at the script's end of a column as it was after some steps; empty if it is dropped.
   */
  Optional<String> finalName(int count, String table, String column) {
    return Optional.of(steps.get(count - 1).columns.get(table + "." + column))
        .filter(found -> !found.dropped)
        .map(found -> found.name);
  }

  /** A DATE column that is there from start to end, under one name. */
  Optional<String> lastingDate(String table) {
    return steps.getFirst().columns.entrySet().stream()
        .filter(entry -> entry.getValue().domain.equals(Domain.DAY))
        .filter(entry -> entry.getKey().equals(table + "." + entry.getValue().name))
        .filter(entry -> !sql(steps()).contains("COLUMN " + entry.getValue().name))
        .map(entry -> entry.getValue().name)
        .findFirst();
  }

  @Override
  public String toString() {
    return sql(steps());
  }

  private List<String> transaction() {
    List<String> statements = new ArrayList<>();
    List<Runnable> undo = savepoints();
    addChanges(statements);
    if (random.nextInt(8) == 0) {
      List<Runnable> undoPart = savepoints();
      statements.add("SAVEPOINT half");
      addChanges(statements);
      statements.add("ROLLBACK TO half");
      undoPart.forEach(Runnable::run);
    }
    if (random.nextInt(8) == 0) {
      undo.forEach(Runnable::run);
      statements.add("ROLLBACK");
    } else {
      statements.add("COMMIT");
    }
    return statements;
  }

  private void addChanges(List<String> statements) {
    for (int i = random.nextInt(1, 8); i > 0; i--) {
      statements.add(anyTable().change());
    }
  }

  private List<Runnable> savepoints() {
    return tables.stream().map(RandomTable::savepoint).toList();
  }

  private RandomTable anyTable() {
    return tables.get(random.nextInt(tables.size()));
  }

  private void add(List<String> statements) {
    Map<String, RandomTable.Column> columns = new TreeMap<>();
    tables.forEach(
        table -> table.columns().forEach(c -> columns.put(table.name + "." + c.name, c)));
    steps.add(new Step(String.join(";\n", statements) + ";\n", columns));
  }
}
