package io.trailbridge.replay.recovery;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.input.sql.SourceTable;
import io.trailbridge.replay.input.sql.SqlScript;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A trail over three tables that each begin with the columns ID, A and B. CARS has a history, and
 * NOTES has no key.
 *
 * @param full the events with whole images, from which the expected rows are worked out
 */
record Trail(String script, List<TrailEvent> full, List<SourceTable> finalTables) implements Input {
  static final List<String> TABLES = List.of("CARS", "PARTS", "NOTES");

  private static final String PARTS =
      "CREATE TABLE shop.parts (id NUMBER(9) PRIMARY KEY, a NUMBER(9), b NUMBER(9));\n";
  private static final String CREATE =
      PARTS.replace("parts", "cars")
          + PARTS
          + "CREATE TABLE shop.notes (id NUMBER(9), a NUMBER(9), b NUMBER(9));\n";

  static Trail of(String statements) {
    SqlScript script = SqlScript.of(CREATE + statements);
    try (Stream<TrailEvent> events = script.events()) {
      return new Trail(CREATE + statements, events.toList(), script.finalTables());
    }
  }

  /** Transactions of four changes each, any of which does harm if it is lost or repeated. */
  static Trail ofTransactions(int count) {
    return of(
        IntStream.rangeClosed(1, count)
            .mapToObj(n ->
                """
                INSERT INTO shop.notes VALUES (0, 0, 0);
                INSERT INTO shop.cars VALUES (0, %1$d, %1$d);
                UPDATE shop.cars SET id = %1$d WHERE id = 0;
                INSERT INTO shop.parts VALUES (%1$d, 0, 0);
                COMMIT;
                """
                    .formatted(n))
            .collect(joining()));
  }

  static Trail random(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder script = new StringBuilder();
    Deque<String> ddl =
        new ArrayDeque<>(
            List.of(
                "ALTER TABLE shop.%s ADD c NUMBER(9) DEFAULT 7;\n",
                "ALTER TABLE shop.%s RENAME COLUMN c TO d;\n",
                "ALTER TABLE shop.%s ADD c NUMBER(9);\n",
                "ALTER TABLE shop.%s DROP COLUMN d;\n"));
    for (int n = 1; n <= 12; n++) {
      String table = "shop." + TABLES.get(random.nextInt(TABLES.size()));
      String some = " WHERE MOD(id, 2) = " + random.nextInt(2) + ";\n";
      int id = table.endsWith("NOTES") ? random.nextInt(2) : 100 * n;
      script.append(
          switch (n <= 3 ? 0 : random.nextInt(10)) {
            case 0, 1, 2, 3 ->
                "INSERT INTO %s (id, a, b) VALUES (%d, 0, 0), (%d, 1, 1);\n"
                    .formatted(table, id, id + 1);
            case 4, 5 -> "UPDATE " + table + " SET a = " + n + some;
            case 6 -> "UPDATE " + table + " SET b = NULL" + some;
            case 7, 8 -> "UPDATE " + table + " SET id = id + 1;\n";
            default -> "DELETE FROM " + table + some;
          });
      script.append(
          switch (random.nextInt(24)) {
            case 0, 1 -> "ROLLBACK;\n";
            case 2 -> "TRUNCATE TABLE " + table + ";\n";
            case 3 -> "DROP TABLE shop.parts;\n" + PARTS;
            case 4, 5, 6 -> ddl.isEmpty() ? "" : ddl.remove().formatted("cars");
            default -> random.nextInt(3) == 0 ? "COMMIT;\n" : "";
          });
    }
    // DDL at the very end may have to wait for an operation that never comes.
    return of(script + "INSERT INTO shop.notes (id, a, b) VALUES (0, 0, 0);");
  }

  /** The events as GoldenGate logs them by default. */
  @Override
  @MustBeClosed
  public Stream<TrailEvent> events() {
    return Images.COMPRESSED.apply(full::stream).events();
  }

  /** These source transactions, counted from 1, each with the DDL before it. */
  List<TrailEvent> transactions(int first, int last) {
    List<TrailEvent> chosen = new ArrayList<>();
    int number = 1;
    try (Stream<TrailEvent> events = events()) {
      for (TrailEvent event : events.toList()) {
        if (number >= first && number <= last) {
          chosen.add(event);
        }
        number += event instanceof RowChange change && change.last() ? 1 : 0;
      }
    }
    return chosen;
  }
}
