package io.trailbridge.replay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.Events;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadAndCompareTest {
  private static final int MANY_ROWS = Boolean.getBoolean("trailbridge.long") ? 1_000_000 : 6000;
  private static final String DEFINITIONS =
      """
      Definition for table SHOP.CAR
      Columns: 4
      ID     134  8 0 0 0 1 0 0 0 0 0 0 0 0 1 0 1 3  2 -1 0 0 0
      MODEL   64 40 0 0 0 1 0 0 0 0 0 0 0 0 1 0 0 0  1 -1 0 0 0
      PRICE   64 50 0 0 0 1 0 0 0 0 0 0 0 0 1 0 0 2  2 -1 0 0 0
      SOLD   192 19 0 0 0 1 0 0 0 0 0 0 0 0 1 0 0 0 12 -1 0 0 0
      End of definition
      Definition for table SHOP.LOG
      Columns: 2
      NOTE    64 40 0 0 0 1 0 0 0 0 0 0 0 0 1 0 1 0   1 -1 0 0 0
      F      143  8 0 0 0 1 0 0 0 0 0 0 0 0 1 0 1 0 101 -1 0 0 0
      End of definition
      """;
  private static final String HEADER = "ID,MODEL,PRICE,SOLD\n";
  private static final String CARS = HEADER + "1,Škoda,17520.50,2026-01-31 13:05:00\n2,,,\n";

  @TempDir Path folder;
  private final List<String> options = new ArrayList<>();

  private record Run(int status, String out, String err) {}

  @BeforeEach
  void writeConfiguration() {
    options.addAll(
        List.of(
            "--properties",
                file(
                    "rbq.properties",
                    "gg.handlerlist=bq\ngg.handler.bq.type=io.trailbridge.BigQueryHandler"),
            "--defs", file("shop.def", DEFINITIONS),
            "--local", folder.resolve("local").toString()));
  }

  @Test
  void plantedDifferencesAreFoundAndRepaired() throws IOException {
    Path cars = folder.resolve("cars.csv");
    try (Writer out = Files.newBufferedWriter(cars)) {
      out.write(HEADER);
      for (int id = 1; id <= MANY_ROWS; id++) {
        out.write(
            id
                + ",Model "
                + id
                + ",0.12345678901234567890123456789012345671,2026-01-31 13:05:00\n");
      }
    }
    succeed("load", "--table=shop.car", cars.toString());
    assertThat(succeed("compare", "--table=SHOP.CAR", cars.toString())).contains("They agree.");
    execute(
        "DELETE FROM local.SHOP.CAR WHERE ID = 10",
        "INSERT INTO local.SHOP.CAR (ID) VALUES (-20)",
        "INSERT INTO local.SHOP.CAR SELECT * FROM local.SHOP.CAR WHERE ID = 30",
        "UPDATE local.SHOP.CAR SET MODEL = NULL WHERE ID = 40",
        "UPDATE local.SHOP.CAR SET PRICE = BIGNUMERIC '0.12345678901234567890123456789012345672'"
            + " WHERE ID = 50");

    Run differing = run("compare", "--table=SHOP.CAR", cars.toString());

    assertThat(differing.status()).isOne();
    assertThat(differing.out().replaceAll(" +", " ").lines())
        .contains(
            String.format(Locale.ROOT, "Mirror local.SHOP.CAR: %,d rows", MANY_ROWS + 1),
            "They differ: missing 1, extra 1, doubled 1, differing 2.",
            "Differing columns: MODEL 1, PRICE 1.",
            "missing 10 1 0",
            "extra -20 0 1",
            "doubled 30 1 2",
            "differing 40 1 1 MODEL",
            "differing 50 1 1 PRICE");
    assertThat(succeed("compare", "--table=SHOP.CAR", "--repair", cars.toString()))
        .endsWith("They agree.\n");
    assertThat(
            query(
                "SELECT COUNT(*) AS n, COUNT(DISTINCT ID) AS ids, COUNT(MODEL) AS models FROM"
                    + " SHOP.CAR"))
        .containsExactly("%d,%<d,%<d".formatted(MANY_ROWS));
  }

  @Test
  void aTableWithoutAKeyIsAMultiset() {
    String loaded = file("a.csv", "NOTE,F\na,Nan\na,Nan\na,Nan\nb,\nc,1\n");
    String source = file("b.csv", "NOTE,F\na,Nan\na,Nan\nb,\nb,\nb,\nc,1\n");
    succeed("load", "--table=SHOP.LOG", loaded);
    succeed("load", "--table=SHOP.LOG", loaded);

    assertThat(succeed("compare", "--table=SHOP.LOG", "--repair", source))
        .contains("LOG: 5 rows", "missing 2, extra 1");
    assertThat(query("SELECT NOTE FROM SHOP.LOG ORDER BY NOTE"))
        .containsExactly("a", "a", "b", "b", "b", "c");
  }

  @Test
  void aLoadIntoAnAuditTableCanBeRunAgain() {
    options.addAll(List.of("--set", "gg.handler.bq.auditLogMode=true"));
    succeed("load", "--table=SHOP.CAR", file("cars.csv", CARS));
    succeed("load", "--table=SHOP.CAR", file("cars.csv", CARS), file("more.csv", HEADER + "3,,,"));

    assertThat(query("SELECT optype, ID FROM SHOP.CAR ORDER BY _sequence"))
        .containsExactly("I,1", "I,2", "I,3");
    assertThat(run("compare", "--table=SHOP.CAR", file("cars.csv", CARS)).err())
        .contains("Only a mirror");
  }

  @Test
  void aBadRowLoadsNothing() {
    Run run =
        run(
            "load",
            "--table=SHOP.CAR",
            file("good.csv", CARS),
            file("bad.csv", HEADER + "3,a,1,\n4.5,b,1,\n"));

    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("bad.csv, line 3: the value of column ID");
    assertThat(run("compare", "--table=SHOP.CAR", file("good.csv", CARS)).err())
        .contains("There is no mirror");
  }

  @Test
  void replicationMayOverlapALoadAndARepair() {
    options.addAll(List.of("--params", file("rbq.prm", "REPLICAT rbq\nMAP SHOP.*, TARGET dwh.*;")));
    succeed("load", "--table=SHOP.CAR", "--csn=100", file("cars.csv", CARS));
    succeed("replay", file("a.json", rename(1, 100, "stale") + rename(2, 101, "Fiat")));
    assertThat(query("SELECT MODEL FROM dwh.CAR ORDER BY ID")).containsExactly("Škoda", "Fiat");

    assertThat(
            run("compare", "--table=SHOP.CAR", "--repair", "--csn=100", file("cars.csv", CARS))
                .err())
        .contains("CSN 101", "would undo");
    succeed("compare", "--table=SHOP.CAR", "--repair", "--csn=200", file("cars.csv", CARS));
    succeed("replay", file("b.json", rename(2, 200, "stale") + rename(1, 201, "Volvo")));
    assertThat(query("SELECT COALESCE(MODEL, 'none') AS m FROM dwh.CAR ORDER BY ID"))
        .containsExactly("Volvo", "none");
  }

  @Test
  void repairKeepsDeletedRowsAndRestartsHistory() {
    options.addAll(
        List.of(
            "--set",
            "gg.handler.bq.includeDeletedColumn=true",
            "--set",
            "trailbridge.table.SHOP.CAR.history=true"));
    succeed("load", "--table=SHOP.CAR", file("cars.csv", CARS));
    String change = file("a.json", rename(2, 101, "Fiat"));
    succeed("replay", change);

    succeed("compare", "--table=SHOP.CAR", "--repair", file("none.csv", HEADER));
    succeed("compare", "--table=SHOP.CAR", "--repair", file("one.csv", HEADER + "2,Seat,,\n"));
    succeed("replay", change);

    assertThat(query("SELECT MODEL, deleted FROM SHOP.CAR ORDER BY ID"))
        .containsExactly("Škoda,true", "Seat,false");
    assertThat(query("SELECT MODEL FROM SHOP.CAR_history WHERE _is_current"))
        .containsExactly("Seat");
  }

  @Test
  void repairNeedsACleanStopAndAUniqueKey() {
    succeed("load", "--table=SHOP.CAR", file("cars.csv", CARS));
    assertThat(
            run("compare", "--table=SHOP.CAR", "--repair", file("twice.csv", CARS + "2,,,\n"))
                .err())
        .contains("a key more than once");

    assertThat(
            run("replay", file("a.json", rename(1, 101, "Fiat") + rename(99, 102, "unknown key")))
                .status())
        .isOne();
    Run run = run("compare", "--table=SHOP.CAR", "--repair", file("none.csv", HEADER));

    assertThat(run.err()).contains("did not stop cleanly");
    assertThat(query("SELECT COUNT(*) AS n FROM SHOP.CAR")).containsExactly("2");
  }

  @Test
  void theSourceCanBeReadOverJdbc() throws SQLException {
    succeed("load", "--table=SHOP.CAR", file("cars.csv", CARS));
    String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=Oracle";
    try (Connection source = DriverManager.getConnection(url, "reader", "");
        Statement sql = source.createStatement()) {
      sql.execute(
          """
          CREATE SCHEMA shop;
          CREATE TABLE shop.car (sold DATE, id NUMBER(8), model VARCHAR2(40), price NUMBER(30, 5));
          INSERT INTO shop.car VALUES (TIMESTAMP '2026-01-31 13:05:00', 1, 'Škoda', 17520.5), (NULL, 2, NULL, NULL)
          """);
      assertThat(succeed("compare", "--table=SHOP.CAR", "--jdbc", url, "--jdbc-user=reader"))
          .contains("They agree.");

      sql.execute("UPDATE shop.car SET sold = TIMESTAMP '2026-01-31 13:05:01' WHERE id = 1");
      assertThat(run("compare", "--table=SHOP.CAR", "--jdbc", url, "--jdbc-user=reader").out())
          .contains("Differing columns: SOLD 1.");
      // H2 has no flashback query, and its refusal quotes the statement.
      assertThat(
              run("compare", "--table=SHOP.CAR", "--jdbc", url, "--jdbc-user=reader", "--scn=7")
                  .err())
          .contains("SCN 7");
    }
    assertThat(run("compare", "--table=SHOP.CAR", "--jdbc=jdbc:none:secret").err())
        .contains("No suitable driver")
        .doesNotContain("secret");
  }

  private static String rename(int id, int csn, String model) {
    return """
    {"table":"SHOP.CAR","op_type":"U","op_ts":"2026-02-01 00:00:00","pos":"%d","csn":"%<d","after":{"ID":%d,"MODEL":"%s"}}
    """
        .formatted(csn, id, model);
  }

  private String file(String name, String text) {
    return Events.write(folder.resolve(name), text).toString();
  }

  private void execute(String... statements) {
    try (LocalBigQuery bigQuery = new LocalFolder(folder.resolve("local")).openOrCreate()) {
      Stream.of(statements).forEach(bigQuery::execute);
    }
  }

  private List<String> query(String sql) {
    Run run =
        call(List.of("query", "--local", folder.resolve("local").toString(), "--format=csv", sql));
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().lines().skip(1).toList();
  }

  private String succeed(String... arguments) {
    Run run = run(arguments);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }

  private Run run(String... arguments) {
    return call(Stream.concat(Stream.of(arguments), options.stream()).toList());
  }

  private static Run call(List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(new PrintWriter(out), new PrintWriter(err), arguments.toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }
}
