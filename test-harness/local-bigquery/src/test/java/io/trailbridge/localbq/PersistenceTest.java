package io.trailbridge.localbq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.rpc.BidiStream;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.storage.BucketInfo;
import com.google.protobuf.StringValue;
import java.io.IOException;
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
  void streamsAndObjectsSurviveARestart() throws IOException {
    String stream;
    try (Fixture f = new Fixture(LocalBigQuery.start(directory))) {
      f.run("CREATE TABLE d.t (value STRING)");
      stream =
          f.write()
              .createWriteStream(
                  "projects/p/datasets/d/tables/t",
                  WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED).build())
              .getName();
      AppendRowsRequest.Builder request = AppendRowsRequest.newBuilder().setWriteStream(stream);
      request
          .getProtoRowsBuilder()
          .getWriterSchemaBuilder()
          .setProtoDescriptor(StringValue.getDescriptor().toProto());
      request
          .getProtoRowsBuilder()
          .getRowsBuilder()
          .addSerializedRows(StringValue.of("a").toByteString());
      BidiStream<AppendRowsRequest, AppendRowsResponse> call =
          f.write().appendRowsCallable().call();
      call.send(request.build());
      assertThat(call.iterator().next().hasError()).isFalse();
      f.storage().create(BucketInfo.of("stage")).create("name", new byte[] {7});
    }

    try (Fixture f = new Fixture(LocalBigQuery.start(directory))) {
      assertThat(f.write().finalizeWriteStream(stream).getRowCount()).isOne();
      assertThat(f.rows("SELECT * FROM d.t")).isEqualTo("[a]");
      assertThat(f.storage().readAllBytes("stage", "name")).containsExactly(7);
    }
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
