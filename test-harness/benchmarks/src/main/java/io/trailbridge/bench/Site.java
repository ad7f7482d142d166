package io.trailbridge.bench;

import com.google.cloud.NoCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.replicat.HandlerProperties;
import java.net.URI;
import java.nio.file.Path;

/**
 * Where contenders write. Every address is on loopback.
 *
 * @param rest a local BigQuery, for tables and jobs
 * @param write a server of the Storage Write API
 * @param insertAll a server of {@code tabledata.insertAll}
 */
record Site(URI rest, URI write, URI insertAll, Path folder) {
  static final String PROJECT = "local";
  static final String DATASET = "BENCH";

  /** A site that keeps every row. */
  static Site of(LocalBigQuery bigQuery, Path folder) {
    bigQuery.execute("CREATE SCHEMA IF NOT EXISTS " + PROJECT + "." + DATASET);
    return new Site(bigQuery.restUrl(), bigQuery.writeUrl(), bigQuery.restUrl(), folder);
  }

  static BigQuery client(URI host) {
    return BigQueryOptions.newBuilder()
        .setHost(host.toString())
        .setProjectId(PROJECT)
        .setCredentials(NoCredentials.getInstance())
        .build()
        .getService();
  }

  HandlerProperties properties(String pipeline) {
    return HandlerProperties.minimal()
        .forReplicat(pipeline)
        .withSetting("projectId", PROJECT)
        .withSetting("location", "US")
        .local(rest.toString(), write.toString(), folder);
  }
}
