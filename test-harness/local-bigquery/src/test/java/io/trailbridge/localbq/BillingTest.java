package io.trailbridge.localbq;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.JobStatistics.QueryStatistics;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BillingTest {
  private static final String MERGE =
      "MERGE d.t t USING (SELECT -1 AS k, DATE '2024-01-01' AS day) s ON t.k = s.k ";
  private static final String UPSERT =
      " WHEN MATCHED THEN UPDATE SET a = 'x' WHEN NOT MATCHED AND FALSE THEN INSERT (k) VALUES"
          + " (s.k)";

  @RegisterExtension final Fixture f = new Fixture();

  /** 128 rows of just under a MiB, half in each of two columns, in eight groups of 16 MiB. */
  private void fill(String layout) {
    f.local.execute(
        "CREATE TABLE d.t "
            + layout
            + " AS SELECT k, DATE '2024-01-01' + DIV(k, 16) AS day, text AS a, text AS b"
            + " FROM UNNEST(GENERATE_ARRAY(0, 127)) k, (SELECT REPEAT('x', 524000) AS text)");
  }

  private long mebibytes(String sql) {
    return f.run(sql).<QueryStatistics>getStatistics().getTotalBytesBilled() >> 20;
  }

  @Test
  void billsTheColumnsThatAreReadWithAMinimumForEachTable() {
    fill("");
    f.local.execute("CREATE TABLE d.small (k INT64)");

    assertThat(mebibytes("SELECT 1")).isZero();
    assertThat(mebibytes("SELECT MAX(k) FROM (SELECT * FROM d.t) JOIN d.small USING (k)"))
        .isEqualTo(20);
    assertThat(mebibytes("SELECT k FROM d.t WHERE a = '' LIMIT 1")).isEqualTo(64);
    assertThat(mebibytes("INSERT d.t (k) VALUES (500)")).isZero();
    assertThat(mebibytes(MERGE + "WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k)")).isEqualTo(10);
    assertThat(mebibytes("DELETE d.t WHERE k = 500")).isEqualTo(128);
    assertThat(mebibytes("TRUNCATE TABLE d.t")).isZero();
    assertThat(f.local.usage().bytesBilledByTable())
        .isEqualTo(Map.of("p.d.small", 10L << 20, "p.d.t", 212L << 20));
  }

  @Test
  void onlyConstantsPrunePartitions() {
    fill("PARTITION BY day");

    assertThat(mebibytes(MERGE + "AND t.day = s.day" + UPSERT)).isEqualTo(128);
    assertThat(mebibytes(MERGE + "AND t.day = (SELECT DATE '2024-01-01')" + UPSERT)).isEqualTo(128);
    assertThat(mebibytes(MERGE + "AND t.day BETWEEN '2024-01-02' AND '2024-01-03'" + UPSERT))
        .isEqualTo(32);
    assertThat(
            mebibytes(
                MERGE
                    + "AND (t.day IS NULL OR t.day IN ('2024-01-01') OR '2024-01-07' <= t.day)"
                    + UPSERT))
        .isEqualTo(48);
    assertThat(mebibytes(MERGE + "AND (t.day = '2024-01-01' OR t.k = 1)" + UPSERT)).isEqualTo(128);
    assertThat(mebibytes(MERGE + "WHEN MATCHED AND t.day = '2024-01-01' THEN DELETE"))
        .isEqualTo(16);
    assertThat(
            mebibytes(
                MERGE
                    + "AND t.day = '2024-01-01' WHEN NOT MATCHED BY SOURCE AND t.a = '' THEN"
                    + " DELETE"))
        .isEqualTo(128);
    assertThat(
            mebibytes(
                "SELECT MIN(LENGTH(a)) FROM (SELECT * FROM d.t) WHERE day > DATE '2024-01-01' + 3"))
        .isEqualTo(32);
    assertThat(
            mebibytes(
                "SELECT MIN(LENGTH(a)) FROM (SELECT 1 AS k) LEFT JOIN d.t USING (k) WHERE day IS"
                    + " NULL"))
        .isEqualTo(64);
  }

  @Test
  void noticesASmallTableOutgrowingTheMinimum() {
    f.run("CREATE TABLE d.t (a STRING, b BYTES, c ARRAY<INT64>)");
    assertThat(mebibytes("SELECT * FROM d.t")).isEqualTo(10);

    f.run("INSERT d.t SELECT REPEAT('x', 1048000), b'a', [1] FROM UNNEST(GENERATE_ARRAY(1, 20))");

    assertThat(mebibytes("SELECT COUNT(a), COUNT(b), COUNT(c) FROM d.t")).isEqualTo(20);
  }

  @Test
  void prunesRangePartitions() {
    fill("PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 128, 32))");

    assertThat(mebibytes(MERGE + "AND t.k = 40" + UPSERT)).isEqualTo(32);
  }

  @Test
  void aRangeOfTheLeadingClusterColumnCostsItsRowsAndABlock() {
    fill("CLUSTER BY k, day");

    assertThat(mebibytes(MERGE + "AND t.k BETWEEN 0 AND 7" + UPSERT)).isEqualTo(40);
    assertThat(mebibytes(MERGE + "AND t.k IN (1, 40, 80, 120)" + UPSERT)).isEqualTo(128);
    assertThat(mebibytes(MERGE + "AND t.k > 999" + UPSERT)).isEqualTo(10);
    assertThat(mebibytes(MERGE + "AND ABS(t.k) = 1" + UPSERT)).isEqualTo(128);
    f.local.setSwitches(Switches.DEFAULT.with(Switch.NO_CLUSTER_PRUNING));
    assertThat(mebibytes(MERGE + "AND t.k = 1" + UPSERT)).isEqualTo(128);
  }
}
