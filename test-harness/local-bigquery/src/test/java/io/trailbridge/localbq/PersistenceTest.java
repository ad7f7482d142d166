package io.trailbridge.localbq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.QueryJobConfiguration;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PersistenceTest {
  private static final String COUNT =
      "BEGIN TRANSACTION; UPDATE d.t SET n = n + 1 WHERE TRUE; COMMIT TRANSACTION";

  @TempDir Path directory;

  private static void run(BigQuery client, String id, String sql) {
    client.create(JobInfo.of(JobId.of(id), QueryJobConfiguration.of(sql)));
  }

  @Test
  void rowsDefinitionsAndJobsSurviveAKillAndTheFolderHasOneOwner() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process server =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                LocalBigQueryServer.class.getName(),
                "--dir",
                directory.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      BigQuery client =
          Fixture.bigQuery(
              URI.create(server.inputReader(UTF_8).readLine().substring("rest=".length())));
      run(
          client,
          "create",
          "CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 1 AS n; ALTER TABLE d.t ALTER COLUMN n SET"
              + " DATA TYPE BIGNUMERIC");
      run(client, "count", COUNT);
      assertThatThrownBy(() -> LocalBigQuery.start(directory))
          .hasMessageContaining("in use by another command");
    } finally {
      server.destroyForcibly().waitFor();
    }

    try (LocalBigQuery local = LocalBigQuery.start(directory)) {
      run(Fixture.bigQuery(local.restUrl()), "count", COUNT);
      assertThat(Fixture.rows(local, "SELECT n FROM d.t")).isEqualTo("[2]");
      assertThatThrownBy(() -> LocalBigQuery.start(directory))
          .hasMessageContaining("in use by another command");
    }
  }
}
