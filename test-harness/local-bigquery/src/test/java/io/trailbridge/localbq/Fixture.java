package io.trailbridge.localbq;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A service with the dataset {@code p.d}, and Google's clients for it, which do not retry. */
final class Fixture implements AfterEachCallback, AutoCloseable {
  final LocalBigQuery local;
  final BigQuery bigQuery;
  private ManagedChannel channel;
  private BigQueryWriteClient write;

  Fixture() {
    this(LocalBigQuery.inMemory());
  }

  Fixture(LocalBigQuery local) {
    this.local = local;
    this.bigQuery = bigQuery(local.restUrl());
    local.execute("CREATE SCHEMA IF NOT EXISTS p.d");
  }

  static BigQuery bigQuery(URI url) {
    return BigQueryOptions.newBuilder()
        .setHost(url.toString())
        .setProjectId("p")
        .setCredentials(NoCredentials.getInstance())
        .setRetrySettings(ServiceOptions.getNoRetrySettings())
        .build()
        .getService();
  }

  Storage storage() {
    return StorageOptions.http()
        .setHost(local.restUrl().toString())
        .setProjectId("p")
        .setCredentials(NoCredentials.getInstance())
        .setRetrySettings(
            ServiceOptions.getDefaultRetrySettings().toBuilder()
                .setInitialRetryDelayDuration(Duration.ofMillis(1))
                .build())
        .build()
        .getService();
  }

  BigQueryWriteClient write() throws IOException {
    if (write == null) {
      channel =
          ManagedChannelBuilder.forAddress("127.0.0.1", local.writeUrl().getPort())
              .usePlaintext()
              .build();
      write =
          BigQueryWriteClient.create(
              BigQueryWriteSettings.newBuilder()
                  .setEndpoint(local.writeUrl().getAuthority())
                  .setCredentialsProvider(NoCredentialsProvider.create())
                  .setTransportChannelProvider(
                      FixedTransportChannelProvider.create(GrpcTransportChannel.create(channel)))
                  .build());
    }
    return write;
  }

  Job submit(String sql) {
    return bigQuery.create(JobInfo.of(JobId.of(), QueryJobConfiguration.of(sql)));
  }

  /** Runs a job that must succeed. */
  Job run(String sql) {
    Job job = submit(sql);
    assertThat(job.getStatus().getError()).isNull();
    assertThat(job.getStatus().getState().name()).isEqualTo("DONE");
    return job;
  }

  /** Runs a job that must fail, and returns its message. */
  String refusal(String sql) {
    Job job = submit(sql);
    assertThat(job.getStatus().getError()).as(sql).isNotNull();
    return job.getStatus().getError().getMessage();
  }

  String rows(String sql) {
    return rows(local, sql);
  }

  static String rows(LocalBigQuery service, String sql) {
    return service.rows(sql).stream().map(Object::toString).collect(joining(" "));
  }

  /** Decides about the next request with this method, and lets all others proceed. */
  void once(String method, Decision decision) {
    AtomicBoolean due = new AtomicBoolean(true);
    local.setInterceptor(request ->
        request.method().equals(method) && due.getAndSet(false) ? decision : Decision.PROCEED);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    close();
  }

  @Override
  public void close() {
    if (write != null) {
      write.close();
      channel.shutdownNow();
    }
    local.close();
  }
}
