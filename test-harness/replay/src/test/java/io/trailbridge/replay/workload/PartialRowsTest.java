package io.trailbridge.replay.workload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.localbq.LoggedStatement;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.TrailEvent;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialRowsTest {
  private static final String REJECTS =
      "SELECT optype, after FROM trailbridge.REPLAY_rejects ORDER BY position";

  private Deployment site;

  @BeforeEach
  void start(@TempDir Path directory) {
    site = new Deployment(directory);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void theSqlForAThousandColumnsDoesNotGrowWithThePatternsOfAbsence() {
    site.source(
        "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, " + columns("c%s NUMBER(9) DEFAULT 0") + ")");
    site.source("INSERT INTO s.t (id) SELECT LEVEL FROM dual CONNECT BY LEVEL <= 60").replay();

    site.source("UPDATE s.t SET c999 = 1 WHERE id = 10; UPDATE s.t SET id = 99 WHERE id = 60")
        .replay();
    int forOnePattern = lastMerge().length();
    Random random = new Random(1);
    for (int id = 10; id < 59; id++) {
      site.source(
          random
              .ints(1, 1000)
              .distinct()
              .limit(40)
              .mapToObj(i -> "c" + i + " = " + (i % 3 == 0 ? "NULL" : i))
              .collect(joining(", ", "UPDATE s.t SET ", " WHERE id = " + id)));
    }
    site.source("UPDATE s.t SET id = 98 WHERE id = 58").replay();

    assertThat(lastMerge()).hasSize(forOnePattern).hasSizeLessThan(1024 * 1024 / 4);
    site.assertMirrored();
  }

  @ParameterizedTest
  @CsvSource({"false, 0", "false, 3m", "true, 3m"})
  void aBadValueIsRejectedOnceWhateverCrashes(boolean audit, String interval) {
    site.set("skipInvalidRows=true").set("auditLogMode=" + audit).set("mergeInterval=" + interval);
    site.with(replay -> replay.groupOps(2).chaos(5));
    site.source(
        "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, v NUMBER); INSERT INTO s.t VALUES (1, 1E39),"
            + " (2, 2)");
    site.source("INSERT INTO s.t VALUES (3, 3E39); ROLLBACK; INSERT INTO s.t VALUES (4, 4)")
        .replay();
    site.source("UPDATE s.t SET v = 2E39 WHERE id = 2").replay();
    String report = site.replay();

    String zeros = "0".repeat(39);
    assertThat(
            site.rows(
                "SELECT optype, before, after FROM trailbridge.REPLAY_rejects ORDER BY position"))
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo("I null {\"ID\":\"1\",\"V\":\"1" + zeros + "\"}"),
            row ->
                assertThat(row)
                    .startsWith("U")
                    .contains("\"ID\":\"2\"", "\"V\":\"2" + zeros + "\""));
    assertThat(site.rows("SELECT ID, V FROM S.T ORDER BY ID")).containsExactly("2 2", "4 4");
    assertThat(report).contains(" 2 rejects");
  }

  @ParameterizedTest
  @CsvSource({"0, false", "3m, false", "0, true", "3m, true"})
  void aPartialUpdateOfAnUnknownKeyStopsOrIsRejectedOnce(String interval, boolean keepsDeleted) {
    site.set("mergeInterval=" + interval)
        .set("includeDeletedColumn=" + keepsDeleted)
        .set("trailbridge.table.S.T.history=true");
    site.with(replay -> replay.groupOps(1).mapping(LateStart::new));
    site.source(
        "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, a NUMBER(1), b NUMBER(1)); INSERT INTO s.t"
            + " VALUES (1, 0, 0), (2, 0, 0), (3, 0, 0), (4, 0, 0)");
    site.source(
        "INSERT INTO s.t VALUES (5, 0, 0); UPDATE s.t SET a = 1, b = 1 WHERE id = 1; DELETE FROM"
            + " s.t WHERE id = 2");
    site.source("UPDATE s.t SET a = 2 WHERE id IN (3, 5)");
    site.source("UPDATE s.t SET id = 6 WHERE id = 4")
        .source("UPDATE s.t SET b = 3 WHERE id IN (1, 6)");

    assertThat(site.replayUntilStopped())
        .contains("S.T", "00000000000000001700", "initial load", "skipInvalidRows");
    assertThat(site.rows("SELECT ID, A, B FROM S.T ORDER BY ID")).containsExactly("1 1 1", "5 0 0");
    site.set("skipInvalidRows=true").replay();
    site.replay();

    assertThat(site.rows("SELECT ID, A, B FROM S.T ORDER BY ID")).containsExactly("1 1 3", "5 2 0");
    assertThat(site.rows("SELECT ID, A, B FROM S.T_history ORDER BY ID, _valid_from"))
        .containsExactly("1 1 1", "1 1 3", "5 0 0", "5 2 0");
    assertThat(site.rows(REJECTS))
        .containsExactly(
            "U {\"ID\":\"3\",\"A\":\"2\"}", "U {\"ID\":\"6\"}", "U {\"ID\":\"6\",\"B\":\"3\"}");
  }

  private String lastMerge() {
    return site.bigQuery.statements().stream()
        .map(LoggedStatement::sql)
        .filter(sql -> sql.contains("`C999`") && sql.contains("WHEN MATCHED"))
        .toList()
        .getLast();
  }

  private static String columns(String format) {
    return IntStream.range(1, 1000).mapToObj(format::formatted).collect(joining(", "));
  }

  /** A trail that starts after the first transaction, as if the initial load had been forgotten. */
  private record LateStart(Input trail) implements Input {
    @Override
    @MustBeClosed
    public Stream<TrailEvent> events() {
      return trail
          .events()
          .filter(event ->
              !(event instanceof TrailEvent.RowChange row && "1000000".equals(row.commit().csn())));
    }
  }
}
