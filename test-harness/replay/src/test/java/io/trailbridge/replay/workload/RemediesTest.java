package io.trailbridge.replay.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stop tells the operator to do works, on the table that exists by then. */
class RemediesTest {
  private static final String TABLE = "trailbridge.table.S.T.";

  private Deployment site;

  @BeforeEach
  void start(@TempDir Path directory) {
    site = new Deployment(directory);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @ParameterizedTest
  @CsvSource({
    "false, gg.handler.bq.adjustScale=true, V, 0.5 0 7, 1",
    "false, gg.handler.bq.mapLargeNumbersAsStrings=true, V, 0.5 TINY 7, 0",
    "false, trailbridge.table.S.T.type.V=STRING, V, 0.5 TINY 7, 0",
    "true, gg.handler.bq.adjustScale=true, V, 0.5 0 7, 1",
    "true, gg.handler.bq.mapLargeNumbersAsStrings=true, V_as_string, null TINY 7, 0",
    "true, trailbridge.table.S.T.type.V=STRING, V_as_string, null TINY 7, 0"
  })
  void aNumberThatDoesNotFit(
      boolean audit, String remedy, String column, String values, int altered) {
    site.set("auditLogMode=" + audit).set(TABLE + "history=" + !audit);
    site.source(
            "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, v NUMBER); INSERT INTO s.t VALUES (1,"
                + " 0.5)")
        .replay();

    String stop = site.source("INSERT INTO s.t VALUES (2, 1E-50)").replayUntilStopped();
    assertThat(stop).contains("S.T", "column V", "00000000000000001100", remedy);
    site.set(remedy).replay();
    String report = site.source("INSERT INTO s.t VALUES (3, 7)").replay();

    String[] expected = values.replace("TINY", "0." + "0".repeat(49) + "1").split(" ", -1);
    for (String table : audit ? List.of("S.T") : List.of("S.T", "S.T_history")) {
      assertThat(site.rows("SELECT " + column + " FROM " + table + " ORDER BY ID"))
          .containsExactly(expected);
    }
    assertThat(report).contains(" " + altered + " altered value");
  }

  @Test
  void rowsWithoutAKeyAreStillFoundOnceTheirColumnsAreText() {
    site.source(
            """
            CREATE TABLE s.t (n NUMBER, a TIMESTAMP(9), z TIMESTAMP(9) WITH TIME ZONE, d BINARY_DOUBLE, b BOOLEAN, r RAW(2), tag NUMBER(1));
            INSERT INTO s.t SELECT 1.50, TIMESTAMP '2024-01-01 10:00:00.25', TIMESTAMP '2024-01-01 10:00:00 +05:30', 100, TRUE, HEXTORAW('FF'), LEVEL
              FROM dual CONNECT BY LEVEL <= 2
            """)
        .replay();
    List.of("N", "A", "Z", "B", "R")
        .forEach(column -> site.set(TABLE + "type." + column + "=STRING"));

    site.source("DELETE FROM s.t WHERE tag = 1; UPDATE s.t SET tag = 3").replay();

    assertThat(site.rows("SELECT TAG FROM S.T")).containsExactly("3");
    assertThat(site.set(TABLE + "type.D=STRING").source("DELETE FROM s.t").replayUntilStopped())
        .contains("column D", "load it again");
  }

  @ParameterizedTest
  @CsvSource({
    "NUMBER, 1.50, 1E-50",
    "TIMESTAMP(9), TIMESTAMP '2024-01-01 10:00:00.25', TIMESTAMP '2024-01-01 10:00:00.000000001'",
    "TIMESTAMP(9) WITH TIME ZONE, TIMESTAMP '2024-01-01 10:00:00.25 +05:30', TIMESTAMP '2024-01-01"
        + " 10:00:00.000000001 +01:00'"
  })
  void aKeyBecomesTextByThePrintedRebuild(String type, String fitting, String misfit) {
    site.set(TABLE + "history=true").set(TABLE + "partitionBy=DUE");
    site.source(
            "CREATE TABLE s.t (id %s PRIMARY KEY, due DATE, n NUMBER(1)); INSERT INTO s.t VALUES (%s, SYSDATE, 1)"
                .formatted(type, fitting))
        .replay();
    site.source("INSERT INTO s.t VALUES (%s, NULL, 2); UPDATE s.t SET n = n + 2".formatted(misfit));

    assertThat(site.replayUntilStopped())
        .contains(TABLE + "type.ID=STRING")
        .doesNotContain("adjustScale");
    site.set(TABLE + "type.ID=STRING");
    site.runStatementsIn(site.replayUntilStopped());
    site.runStatementsIn(site.replayUntilStopped());
    site.replay();

    assertThat(site.rows("SELECT N FROM S.T ORDER BY N")).containsExactly("3", "4");
    assertThat(site.rows("SELECT N, _is_current FROM S.T_history ORDER BY N"))
        .containsExactly("1 false", "3 true", "4 true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRenamedKeyKeepsItsNameOrIsRebuilt(boolean rebuilds) {
    site.source(
        "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, a NUMBER(1), b NUMBER(1)); INSERT INTO s.t"
            + " VALUES (1, 1, 1)");
    String stop =
        site.source("ALTER TABLE s.t RENAME COLUMN id TO code; UPDATE s.t SET a = 2")
            .replayUntilStopped();

    assertThat(stop).contains(TABLE + "name.CODE=ID");
    if (rebuilds) {
      site.runStatementsIn(stop);
    } else {
      site.set(TABLE + "name.CODE=ID");
    }
    site.replay();

    assertThat(site.rows("SELECT " + (rebuilds ? "CODE" : "ID") + ", A, B FROM S.T"))
        .containsExactly("1 2 1");
  }

  @Test
  void duplicateKeysAreCleanedByThePrintedStatements() {
    site.bigQuery.execute("CREATE SCHEMA `local.S`");
    site.bigQuery.execute("CREATE TABLE S.T (ID INT64, V INT64, position STRING, deleted BOOL)");
    site.bigQuery.execute(
        "INSERT INTO S.T VALUES (1, 1, '1', FALSE), (1, 2, '2', FALSE), (2, 1, '3', FALSE), (2, 1,"
            + " '4', TRUE)");
    site.source(
        "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, v NUMBER(1)); INSERT INTO s.t VALUES (3, 3)");

    site.runStatementsIn(site.replayUntilStopped());
    site.replay();

    assertThat(site.rows("SELECT ID, V FROM S.T ORDER BY ID")).containsExactly("1 2", "3 3");
  }

  @Test
  void deletedRowsGoByThePrintedStatementsWhenNoLongerKept() {
    site.set("includeDeletedColumn=true");
    site.source(
            "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY); INSERT INTO s.t VALUES (1), (2); DELETE"
                + " FROM s.t WHERE id = 1")
        .replay();

    site.runStatementsIn(
        site.set("includeDeletedColumn=false")
            .source("INSERT INTO s.t VALUES (3)")
            .replayUntilStopped());
    site.replay();

    site.assertMirrored();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          false | STRING(2) | VARCHAR2(9) | 'é🚐' | 'abc' | STRING
          false | BYTES(1) | RAW(2) | HEXTORAW('01') | HEXTORAW('0102') | BYTES
          false | NUMERIC(3,1) | NUMBER(9,2) | 99.9 | 0.25 | STRING
          false | INT64 | NUMBER(9,2) | 2 | 2.5 | NUMERIC
          false | FLOAT64 | NUMBER | 0.1 | 9007199254740993 | STRING
          false | DATE | DATE | DATE '2024-01-01' | TIMESTAMP '2024-01-01 10:00:00' | STRING
          true | STRING(2) | VARCHAR2(9) | 'é🚐' | 'abc' | STRING
          true | INT64 | NUMBER(9,2) | 2 | 2.5 | NUMERIC
          """)
  void anExistingTablesLimitsWinUntilATypeIsSet(
      boolean audit, String existing, String type, String fitting, String misfit, String remedy) {
    site.set("auditLogMode=" + audit);
    site.bigQuery.execute("CREATE SCHEMA `local.S`");
    site.bigQuery.execute("CREATE TABLE S.T (ID INT64, V " + existing + ")");
    site.source(
            "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, v %s); INSERT INTO s.t VALUES (1, %s)"
                .formatted(type, fitting))
        .replay();

    String stop = site.source("INSERT INTO s.t VALUES (2, " + misfit + ")").replayUntilStopped();
    assertThat(stop).contains(TABLE + "type.V=" + remedy);
    site.set(TABLE + "type.V=" + remedy).replay();

    if (audit) {
      assertThat(site.rows("SELECT V_as_" + remedy + " FROM S.T ORDER BY ID"))
          .containsExactly("null", misfit.replace("'", ""));
    } else if (existing.equals("DATE")) {
      assertThat(site.rows("SELECT V FROM S.T ORDER BY ID"))
          .containsExactly("2024-01-01", "2024-01-01 10:00:00");
    } else {
      site.assertMirrored();
    }
  }

  @Test
  void consentToUnknownDefaultsKeepsTheKnownOnes() {
    site.set(TABLE + "history=true");
    site.source("CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY); INSERT INTO s.t VALUES (1)");
    site.source(
        "ALTER TABLE s.t ADD (a NUMBER(1) DEFAULT 5, \"b%s\" NUMBER(1) DEFAULT 1 + 1, c NUMBER(1)"
            + " DEFAULT ABS(-2)); INSERT INTO s.t (id) VALUES (2)");

    String stop = site.replayUntilStopped();
    assertThat(site.replayUntilStopped()).isEqualTo(stop);
    site.runStatementsIn(stop.replace("<value>", "2"));
    site.acceptDdlIn(stop);
    site.replay();

    site.assertMirrored();
    assertThat(site.rows("SELECT A, `b%s`, C FROM S.T_history")).containsExactly("5 2 2", "5 2 2");
  }

  @Test
  void withoutEnableAlterEachPrintedStatementLetsReplicationGoOn() {
    site.set("enableAlter=false").set(TABLE + "history=true");
    site.source(
        "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, a NUMBER(1)); INSERT INTO s.t VALUES (1, 1)");

    site.runStatementsIn(
        site.source("ALTER TABLE s.t ADD b CHAR(2) DEFAULT 'Y'").replayUntilStopped());
    site.runStatementsIn(site.source("ALTER TABLE s.t RENAME COLUMN a TO c").replayUntilStopped());
    site.source("INSERT INTO s.t VALUES (2, 2, 'N')").replay();

    site.assertMirrored();
    assertThat(site.rows("SELECT C, B FROM S.T_history ORDER BY ID"))
        .containsExactly("1 Y ", "2 N ");
  }
}
