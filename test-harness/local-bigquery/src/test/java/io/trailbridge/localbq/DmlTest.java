package io.trailbridge.localbq;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DmlTest {
  @RegisterExtension final Fixture f = new Fixture();

  @BeforeEach
  void fill() {
    f.local.execute(
        "CREATE TABLE d.t (k INT64, v STRING); INSERT d.t VALUES (1, 'a'), (2, 'b'), (NULL, 'n')");
  }

  private String rows() {
    return f.rows("SELECT * FROM d.t ORDER BY k, v");
  }

  @Test
  void mergeTakesTheFirstClauseThatFitsAndEvaluatesNoOther() {
    f.run(
        """
        MERGE `p.d.t` AS t
        USING (SELECT * FROM UNNEST([STRUCT(1 AS k, 'D' AS op), STRUCT(NULL, 'U'), STRUCT(3, 'I'), STRUCT(3, 'I')])) AS s
        ON (t.k = s.k OR (t.k IS NULL AND s.k IS NULL))
        WHEN MATCHED AND s.op = 'D' THEN DELETE
        WHEN MATCHED AND s.op = 'X' THEN UPDATE SET v = ERROR('no row takes this clause')
        WHEN MATCHED THEN UPDATE SET t.v = t.v || s.op
        WHEN NOT MATCHED THEN INSERT (k, v) VALUES (s.k, IF(s.op = 'I', 'new', ERROR('half a row')))
        WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = 'alone';
        ASSERT @@row_count = 5
        """);

    assertThat(rows()).isEqualTo("[null, nU] [2, alone] [3, new] [3, new]");
  }

  @Test
  void mergeReadsItsTargetAsItWasAtTheStart() {
    f.run(
        "MERGE d.t t USING (SELECT 3 - k AS k, v FROM d.t) s ON t.k = s.k WHEN MATCHED THEN UPDATE"
            + " SET v = s.v");

    assertThat(rows()).isEqualTo("[null, n] [1, b] [2, a]");
  }

  @Test
  void mergeCanTakeOneOfSeveralEqualRows() {
    f.run(
        """
        INSERT d.t VALUES (1, 'a'), (1, 'a');
        MERGE `p.d.t` AS t
        USING (
          WITH staged AS (SELECT * FROM UNNEST([STRUCT(0 AS entry, 'D' AS op, 1 AS copy, 1 AS k), STRUCT(0, 'U', 1, 9)])),
          old AS (
            SELECT s.entry, s.copy AS taken, ROW_NUMBER() OVER (PARTITION BY s.entry) AS copy, t.k, t.v
            FROM `p.d.t` AS t JOIN (SELECT * FROM staged WHERE op = 'D') AS s ON t.k = s.k AND TRUE WHERE TRUE)
          SELECT FALSE AS removes, COALESCE(s.k, o.k) AS k, o.v
          FROM (SELECT * FROM staged WHERE op != 'D') AS s
          FULL JOIN old AS o ON s.entry = o.entry AND s.copy = o.copy
          WHERE IF(s.op IS NULL, o.copy > o.taken, IF(o.entry IS NOT NULL, TRUE, ERROR('missing')))
          UNION ALL
          SELECT TRUE, s.k, NULL FROM staged AS s WHERE s.op = 'D') AS s
        ON s.removes AND t.k = s.k AND t.k BETWEEN 1 AND 9
        WHEN MATCHED THEN DELETE
        WHEN NOT MATCHED AND NOT s.removes THEN INSERT (k, v) VALUES (s.k, s.v)
        """);

    assertThat(rows()).isEqualTo("[null, n] [1, a] [1, a] [2, b] [9, a]");
  }

  @Test
  void anErrorInAFilterSeesTheRowsOfAnOuterJoin() {
    String check =
        """
        SELECT s FROM UNNEST([1, 7]) AS s
        LEFT JOIN (SELECT TRUE AS found, k FROM d.t) AS o ON s > 0 AND o.k = s
        WHERE IF(s = %d OR o.found IS NOT NULL, TRUE, ERROR('missing')) ORDER BY s
        """;

    assertThat(f.rows(check.formatted(7))).isEqualTo("[1] [7]");
    assertThat(f.refusal(check.formatted(0))).isEqualTo("missing");
  }

  @Test
  void mergeOnFalseOnlyInserts() {
    f.run("MERGE d.t USING (SELECT 1, 'z') ON FALSE WHEN NOT MATCHED THEN INSERT ROW");

    assertThat(rows()).isEqualTo("[null, n] [1, a] [1, z] [2, b]");
  }

  @Test
  void aRowCanBeDeletedButNotUpdatedByTwoSourceRows() {
    String twice = "(SELECT 1 AS k UNION ALL SELECT 1) s";

    assertThat(
            f.refusal(
                "MERGE d.t t USING "
                    + twice
                    + " ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = 'x'"))
        .contains("at most one source row");
    assertThat(f.refusal("UPDATE d.t t SET v = 'x' FROM " + twice + " WHERE t.k = s.k"))
        .contains("at most one source row");
    f.run(
        "MERGE d.t t USING "
            + twice
            + " ON t.k = s.k WHEN MATCHED THEN DELETE; ASSERT @@row_count = 1");
    assertThat(rows()).isEqualTo("[null, n] [2, b]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INSERT d.t VALUES ('5', 'x')                 | STRING cannot be assigned to k
          INSERT d.t VALUES (1.6, 'x')                 | FLOAT64 cannot be assigned to k
          INSERT d.t VALUES (1)                        | wrong column count
          UPDATE d.t SET v = 'x'                       | must have a WHERE
          UPDATE d.t SET v = 'x', V = 'y' WHERE TRUE   | more than once
          DELETE d.t WHERE IF(k = 2, ERROR('two'), TRUE) | two
          MERGE d.t t USING (SELECT 1 k) s ON FALSE WHEN NOT MATCHED THEN INSERT (k) VALUES (t.k) | Unrecognized name: t
          MERGE d.t t USING (SELECT 1 k) s ON TRUE WHEN MATCHED AND EXISTS (SELECT 1 FROM d.t u WHERE u.k = s.k) THEN DELETE | Correlated
          BEGIN TRANSACTION; DELETE d.t WHERE TRUE; ASSERT @@row_count = 1 AS 'moved'; COMMIT TRANSACTION | moved
          BEGIN TRANSACTION; TRUNCATE TABLE d.t; ASSERT NULL; COMMIT TRANSACTION | Assertion failed
          BEGIN TRANSACTION; DELETE d.t WHERE TRUE; DROP TABLE d.t; COMMIT TRANSACTION | not supported in a transaction
          DELETE d.t WHERE TRUE; SELEKT 1              | Syntax error
          DECLARE x INT64                              | does not support DECLARE
          """)
  void refusesAndChangesNothing(String sql, String message) {
    assertThat(f.refusal(sql)).contains(message);
    assertThat(rows()).isEqualTo("[null, n] [1, a] [2, b]");
  }

  @Test
  void onlyACommitKeepsATransactionButStatementsBeforeItStay() {
    f.run(
        "DELETE d.t WHERE k = 1; BEGIN TRANSACTION; DELETE d.t WHERE TRUE; ROLLBACK TRANSACTION;"
            + " BEGIN; DELETE d.t WHERE TRUE");
    f.refusal("DELETE d.t WHERE k = 2; ASSERT FALSE");

    assertThat(rows()).isEqualTo("[null, n]");
  }

  @Test
  void aTransactionSeesItsOwnChanges() {
    f.run(
        """
        BEGIN TRANSACTION;
        TRUNCATE TABLE d.t;
        INSERT d.t (k) SELECT * FROM UNNEST(GENERATE_ARRAY(1, 3));
        UPDATE d.t SET v = 'x' WHERE k > 1;
        DELETE d.t WHERE k = 3;
        ASSERT (SELECT COUNT(*) FROM d.t) = 2 AS 'count';
        ASSERT NOT EXISTS (SELECT 1 FROM d.t WHERE k = 3);
        COMMIT TRANSACTION;
        """);

    assertThat(rows()).isEqualTo("[1, null] [2, x]");
  }

  @Test
  void aTransactionMutatesAtMostAHundredTables() {
    f.local.execute(
        IntStream.rangeClosed(0, 100)
            .mapToObj(i -> "CREATE TABLE d.t" + i + " (k INT64);")
            .collect(joining()));
    String hundred =
        IntStream.range(0, 100).mapToObj(i -> "TRUNCATE TABLE d.t" + i + ";").collect(joining());

    f.run("BEGIN TRANSACTION;" + hundred + "COMMIT TRANSACTION");
    assertThat(
            f.refusal(
                "BEGIN TRANSACTION;" + hundred + "INSERT d.t100 VALUES (1); COMMIT TRANSACTION"))
        .contains("at most 100 tables");
  }

  @Test
  void columnsEnforceTheirLimitsButKeysDoNot() {
    f.run(
        "CREATE TABLE d.c (k INT64 NOT NULL, s STRING(2), n NUMERIC(3, 1) DEFAULT 1.25, PRIMARY KEY"
            + " (k) NOT ENFORCED)");

    f.run("INSERT d.c (k, s) VALUES (1, '😀😀'), (1, NULL)");
    assertThat(f.refusal("INSERT d.c (s) VALUES ('a')")).contains("Required field k");
    assertThat(f.refusal("UPDATE d.c SET s = 'abc' WHERE TRUE")).contains("maximum length 2");
    assertThat(f.refusal("UPDATE d.c SET n = 100 WHERE TRUE")).contains("out of range");
    assertThat(f.rows("SELECT * FROM d.c ORDER BY s")).isEqualTo("[1, null, 1.3] [1, 😀😀, 1.3]");
  }

  @Test
  void aStatementChangesAtMostFourThousandPartitions() {
    f.run("CREATE TABLE d.p (day DATE) PARTITION BY day");
    String insert = "INSERT d.p SELECT DATE '2000-01-01' + n FROM UNNEST(GENERATE_ARRAY(1, %d)) n";

    f.run(insert.formatted(4_000));
    assertThat(f.refusal(insert.formatted(4_001))).contains("Too many partitions");
  }
}
