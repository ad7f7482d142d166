package io.trailbridge.replay.migration;

import io.trailbridge.bigquery.Google;
import io.trailbridge.config.Settings;
import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Targets;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Reads a whole extract before any of it is loaded, so that a bad row leaves nothing half done. */
public final class LoadCheck {
  private LoadCheck() {}

  /**
   * Converts every row as the load will, and returns their number. Nothing is written.
   *
   * @throws InputException at the first row that the handler would stop at
   */
  public static long rowsOf(
      Extract extract, TableDefinition target, Settings settings, LongConsumer progress) {
    try (Google google = Google.connect(settings)) {
      StateTable state = new StateTable(google, settings);
      SourceRows rows =
          new SourceRows(
              extract,
              target,
              new Targets(google, settings, state.table()),
              settings,
              _ -> Optional.empty());
      AtomicLong count = new AtomicLong();
      return rows.convert(
          bad ->
              settings.pipeline().skipInvalidRows()
                  || (settings.values().mapLargeNumbersAsStrings()
                      && bad.tooNarrowColumn().isPresent()),
          _ -> progress.accept(count.incrementAndGet()));
    }
  }
}
