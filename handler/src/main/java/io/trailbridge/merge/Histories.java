package io.trailbridge.merge;

import io.trailbridge.change.TableRef;
import io.trailbridge.config.TableOptions;
import io.trailbridge.pipeline.Services;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import io.trailbridge.value.CivilTime;
import java.time.Instant;
import java.util.Optional;

/** Creates history tables, and starts them from their mirrors' rows when they are switched on. */
final class Histories {
  private final Services services;
  private final StateTable state;

  Histories(Services services) {
    this.services = services;
    this.state = services.state();
  }

  /** A mirror's shape with history, if the settings want one that is not in step with it. */
  Optional<Shape> switchedOn(Shape mirror) {
    TableOptions options =
        services.settings().tables().optionsFor(mirror.source().schema(), mirror.source().table());
    return options.history()
            && !mirror.keyless()
            && state.get(Slot.HISTORY, mirror.table()).isEmpty()
            && services.targets().catalog().find(mirror.table()).isPresent()
        ? Optional.of(Blueprint.withHistory(mirror))
        : Optional.empty();
  }

  /**
   * Makes a mirror's history table fit its shape, and seeds it if it is not in step.
   *
   * @return the time that later versions must come after, in microseconds
   */
  long prepare(Shape mirror, Runnable settle) {
    TableRef name = Names.history(mirror.table());
    boolean existed = services.targets().catalog().find(name).isPresent();
    Layout layout =
        services
            .targets()
            .prepare(Blueprint.history(mirror, services.settings()), null, settle)
            .layout();
    Optional<Instant> since = state.get(Slot.HISTORY, mirror.table());
    if (since.isPresent() && existed) {
      return CivilTime.micros(since.get());
    }
    settle.run();
    HistorySql sql = new HistorySql(mirror, layout);
    long latest =
        existed
            ? services
                .google()
                .jobs()
                .query("read " + name, name, sql.latestTime())
                .get(0)
                .get(0)
                .getLongValue()
            : 0;
    long clock = Math.max(latest, state.progress().clock());
    Update seeded = new Update().put(Slot.HISTORY, mirror.table(), CivilTime.instant(clock));
    if (state.get(Slot.SHAPE, mirror.table()).filter(shape -> !shape.keepsHistory()).isPresent()) {
      seeded.put(Slot.SHAPE, mirror.table(), mirror);
    }
    state.commit(
        "start " + name,
        seeded,
        sql.seed(services.targets().catalog().layout(mirror.table()), clock));
    return clock;
  }
}
