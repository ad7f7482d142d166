package io.trailbridge.bench;

import com.google.api.core.ApiFuture;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.cloud.bigquery.storage.v1.JsonStreamWriter;
import com.google.cloud.bigquery.storage.v1.TableName;
import com.google.common.util.concurrent.Futures;
import com.google.protobuf.Descriptors;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Google's JsonStreamWriter on the default stream, with its appends pipelined. */
final class JsonWriter implements Contender {
  private static final int IN_FLIGHT = 8;

  private final String table;
  private final JsonRows json;
  private final List<List<@Nullable String[]>> batches;
  private final BigQueryWriteClient client;
  private final JsonStreamWriter writer;

  JsonWriter(Workload workload, Site site, String table) throws IOException {
    this.table = table;
    json = new JsonRows(workload.shape());
    batches = workload.batches();
    client =
        BigQueryWriteClient.create(
            BigQueryWriteSettings.newBuilder()
                .setEndpoint(site.write().getAuthority())
                .setCredentialsProvider(NoCredentialsProvider.create())
                .setTransportChannelProvider(
                    BigQueryWriteSettings.defaultGrpcTransportProviderBuilder()
                        .setEndpoint(site.write().getAuthority())
                        .setChannelConfigurator(channel -> channel.usePlaintext())
                        .build())
                .build());
    try {
      writer =
          JsonStreamWriter.newBuilder(
                  TableName.of(Site.PROJECT, Site.DATASET, table) + "/_default",
                  json.schema,
                  client)
              .build();
    } catch (Descriptors.DescriptorValidationException | InterruptedException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void run() throws IOException {
    Deque<ApiFuture<AppendRowsResponse>> inFlight = new ArrayDeque<>();
    for (List<@Nullable String[]> batch : batches) {
      if (inFlight.size() == IN_FLIGHT) {
        Futures.getUnchecked(inFlight.remove());
      }
      try {
        inFlight.add(writer.append(json.array(batch)));
      } catch (Descriptors.DescriptorValidationException e) {
        throw new IOException(e);
      }
    }
    inFlight.forEach(Futures::getUnchecked);
  }

  @Override
  public long cpu() {
    return Contender.processCpu();
  }

  @Override
  public List<?> output(Readback readback) {
    return readback.rows(table);
  }

  @Override
  public void close() {
    writer.close();
    client.close();
  }
}
