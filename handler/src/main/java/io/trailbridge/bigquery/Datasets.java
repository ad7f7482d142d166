package io.trailbridge.bigquery;

import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.Dataset;
import com.google.cloud.bigquery.DatasetId;
import com.google.cloud.bigquery.DatasetInfo;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds and creates datasets, and remembers where they are. */
public final class Datasets {
  private final Clients clients;
  private final Retry retry;
  private final Settings settings;
  private final Map<DatasetId, String> locations = new ConcurrentHashMap<>();

  Datasets(Clients clients, Retry retry, Settings settings) {
    this.clients = clients;
    this.retry = retry;
    this.settings = settings;
  }

  /** The location of a table's dataset, or empty if there is no such dataset. */
  public Optional<String> locationOf(TableRef table) {
    DatasetId id = DatasetId.of(table.project(), table.dataset());
    if (!locations.containsKey(id)) {
      retry
          .call(
              "read dataset " + id.getDataset(),
              () -> Optional.ofNullable(clients.bigQuery().getDataset(id)))
          .map(Dataset::getLocation)
          .ifPresent(location -> locations.put(id, location));
    }
    return Optional.ofNullable(locations.get(id));
  }

  /** Makes sure that a table's dataset exists, and tells its location. Null leaves it to Google. */
  public String ensure(TableRef table, @Nullable String location) {
    return locationOf(table).orElseGet(() -> create(table, location));
  }

  private String create(TableRef table, @Nullable String location) {
    if (!settings.target().createDataset()) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          "Dataset %s.%s does not exist, and createDataset is false. Create it."
              .formatted(table.project(), table.dataset()));
    }
    DatasetInfo dataset =
        DatasetInfo.newBuilder(table.project(), table.dataset()).setLocation(location).build();
    return retry.call(
        "create dataset " + table.dataset(),
        () -> {
          try {
            clients.bigQuery().create(dataset);
          } catch (BigQueryException e) {
            Jobs.unlessExists(e);
          }
          return locationOf(table).orElseThrow(() -> new NotYet("it is not yet visible"));
        });
  }
}
