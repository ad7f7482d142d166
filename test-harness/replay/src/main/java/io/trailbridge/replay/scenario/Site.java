package io.trailbridge.replay.scenario;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An empty BigQuery, or an empty corner of one, for one run of a scenario. */
public interface Site {
  Warehouse warehouse();

  Replay replay(HandlerProperties properties, @Nullable Parameters parameters);

  static Site local(LocalBigQuery bigQuery, Path directory) {
    return new Site() {
      @Override
      public Warehouse warehouse() {
        return Warehouse.of(bigQuery);
      }

      @Override
      public Replay replay(HandlerProperties properties, @Nullable Parameters parameters) {
        Replay replay = Replay.local(properties, bigQuery, directory);
        return parameters == null ? replay : replay.parameters(parameters, _ -> {});
      }
    };
  }
}
