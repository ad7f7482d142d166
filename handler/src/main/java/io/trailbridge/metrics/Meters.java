package io.trailbridge.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.trailbridge.change.Counts.Counter;
import io.trailbridge.change.TableRef;
import io.trailbridge.pipeline.PipelineStatus;
import io.trailbridge.state.Slot;
import java.time.Instant;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * A pipeline's meters in one registry. They read the status that was last shown to them, so
 * Replicat's thread never touches one.
 */
final class Meters {
  private final MeterRegistry registry;
  private final Tags pipeline;
  private final Set<TableRef> registered = new HashSet<>();
  private volatile PipelineStatus status;

  Meters(MeterRegistry registry, PipelineStatus first) {
    this.registry = registry;
    this.status = first;
    this.pipeline = Tags.of("pipeline", first.pipeline());
    gauge(
        "failed",
        pipeline,
        "1 once a fault has stopped the pipeline",
        now -> now.error() == null ? 0 : 1);
    gauge("waiting", pipeline, "Requests that are being retried", now -> now.awaited().size());
    gauge(
        "backlog.bytes",
        pipeline,
        "Journalled bytes that are not yet merged",
        PipelineStatus::backlogBytes);
    gauge(
        "complete.seqno",
        pipeline,
        "The trail file up to which all tables are complete",
        now -> now.completeUpTo().position().seqno());
    gauge(
        "complete.rba",
        pipeline,
        "The offset in that file",
        now -> now.completeUpTo().position().rba());
    gauge(
        "complete.time.seconds",
        pipeline,
        "The source time up to which all tables are complete",
        now -> seconds(now.completeUpTo().time()));
    gauge(
        "lag.seconds",
        pipeline,
        "The age of that source time",
        now -> seconds(Instant.now()) - seconds(now.completeUpTo().time()));
    show(first);
  }

  synchronized void show(PipelineStatus latest) {
    status = latest;
    latest.tables().keySet().stream().filter(registered::add).forEach(this::register);
  }

  private void register(TableRef table) {
    Tags tags = pipeline.and("table", table.toString());
    gauge(
        "last.change.time.seconds",
        tags,
        "The source time of the table's latest change",
        now -> seconds(progress(now, table).time()));
    for (Counter counter : Counter.values()) {
      FunctionCounter.builder(
              "trailbridge." + counter.name().toLowerCase(Locale.ROOT).replace('_', '.'),
              this,
              meters -> progress(meters.status, table).counts().get(counter))
          .tags(tags)
          .register(registry);
    }
  }

  private void gauge(
      String name, Tags tags, String description, ToDoubleFunction<PipelineStatus> value) {
    Gauge.builder("trailbridge." + name, () -> value.applyAsDouble(status))
        .tags(tags)
        .description(description)
        .register(registry);
  }

  private static Slot.TableProgress progress(PipelineStatus status, TableRef table) {
    return status.tables().getOrDefault(table, Slot.TableProgress.start());
  }

  /** Not a number until there has been a change. */
  private static double seconds(Instant time) {
    return time.equals(Instant.EPOCH) ? Double.NaN : time.toEpochMilli() / 1000.0;
  }
}
