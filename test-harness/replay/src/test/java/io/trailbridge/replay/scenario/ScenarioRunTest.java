package io.trailbridge.replay.scenario;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A scenario runner is worth only what it catches. */
class ScenarioRunTest {
  private static final String SCRIPT =
      """
      CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY);
      INSERT INTO s.t VALUES (1), (2);
      """;

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          query SELECT ID FROM S.T, row [1], row [3]             | lacks [[3]] and has extra [[2]]
          query SELECT ID FROM S.T ORDER BY ID, row [2], row [1] | wrong order
          query SELECT ID FROM S.U                               | does not exist
          stops ID                                               | should stop
          set gg.handler.bq.colour=red, stops shape              | should name [shape]
          then, bigquery DELETE FROM S.T WHERE ID = 2            | The mirror of S.T lacks [[2]]
          """)
  void failsWhereAnExpectationDoesNotHold(String directives, String message) throws IOException {
    Scenario scenario = read(directives);

    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      ScenarioRun run =
          new ScenarioRun(
              scenario, scenario.variants(0).getFirst(), Site.local(bigQuery, directory));
      assertThatThrownBy(run::verify)
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining(message);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          qeury SELECT 1                      | line 3: unknown directive qeury
          row [1]                             | line 3: a row must follow a query
          set gg.handler.bq.auditLogMode=true | step 1 checks nothing
          """)
  void refusesAFileThatWouldCheckLessThanItSeemsTo(String directives, String message) {
    assertThatThrownBy(() -> read(directives))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  private Scenario read(String directives) throws IOException {
    return Scenario.read(
        Files.writeString(
            directory.resolve("case.sql"), SCRIPT + "--@ " + directives.replace(", ", "\n--@ ")));
  }
}
