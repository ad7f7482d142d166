package io.trailbridge.bench;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.InsertAllRequest;
import com.google.cloud.bigquery.InsertAllResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Google's {@code insertAll} with the client's defaults, and a row's position as its insert id. */
final class InsertAll implements Contender {
  private final String table;
  private final JsonRows json;
  private final List<List<@Nullable String[]>> batches;
  private final BigQuery client;

  InsertAll(Workload workload, Site site, String table) {
    this.table = table;
    json = new JsonRows(workload.shape());
    batches = workload.batches();
    client = Site.client(site.insertAll());
  }

  @Override
  public void run() throws IOException {
    for (List<@Nullable String[]> batch : batches) {
      InsertAllRequest.Builder request = InsertAllRequest.newBuilder(Site.DATASET, table);
      batch.forEach(row -> request.addRow(row[row.length - 2], json.map(row)));
      InsertAllResponse response = client.insertAll(request.build());
      if (response.hasErrors()) {
        throw new IOException("insertAll refused rows: " + response.getInsertErrors());
      }
    }
  }

  @Override
  public long cpu() {
    return Contender.processCpu();
  }

  @Override
  public List<?> output(Readback readback) {
    return readback.rows(table);
  }
}
