package io.trailbridge;

import static java.util.Objects.requireNonNull;

import io.trailbridge.admin.Preflight;
import io.trailbridge.audit.AuditSink;
import io.trailbridge.bigquery.Google;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Mark;
import io.trailbridge.change.SourceName;
import io.trailbridge.config.Settings;
import io.trailbridge.merge.MergeSink;
import io.trailbridge.metrics.Monitor;
import io.trailbridge.pipeline.Pipeline;
import io.trailbridge.pipeline.PipelineStatus;
import io.trailbridge.pipeline.Services;
import io.trailbridge.pipeline.Sink;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.state.Claim;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Targets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One start of a pipeline, from its claim to its stop: the wiring, and what a fault does to it. */
final class Run implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge");

  /** How long a stopping Replicat waits out a passing fault. What is left stays in the journal. */
  private static final Duration PATIENCE_AT_STOP = Duration.ofMinutes(5);

  private static final Duration PATIENCE_FOR_ERROR = Duration.ofSeconds(10);

  private final Settings settings;
  private final Google google;
  private final PipelineFolder folder;
  private final StateTable state;
  private final Targets targets;
  private final Monitor monitor;
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private volatile @Nullable Sink sink;
  private @Nullable Pipeline pipeline;
  private boolean claimed;

  /** Whether the sink itself has failed, rather than a change that it was offered. */
  private volatile boolean broken;

  Run(Settings settings) {
    this.settings = settings;
    this.google = Google.connect(settings);
    this.folder = PipelineFolder.lock(settings.pipeline());
    this.state = new StateTable(google, settings);
    this.targets = new Targets(google, settings, state.table());
    try {
      this.monitor = Monitor.start(settings, this::status);
    } catch (RuntimeException e) {
      try (google;
          folder) {
        throw e;
      }
    }
  }

  /** Checks, and then starts, unless only the first table can tell where the state belongs. */
  void start() {
    new Preflight(settings, google, targets, state.table()).enforce();
    if (settings.target().location() != null
        || google.datasets().locationOf(state.table()).isPresent()
        || !folder.list("identity").isEmpty()) {
      open(settings.target().location());
    }
  }

  /** The pipeline, started if need be, or the fault that has stopped it. */
  Pipeline pipelineFor(SourceName table) {
    requireHealthy();
    if (pipeline != null) {
      return pipeline;
    }
    return open(google.datasets().locationOf(targets.nameOf(table)).orElse(null));
  }

  void commit() {
    requireHealthy();
    if (pipeline != null) {
      try {
        pipeline.commit();
      } catch (RuntimeException e) {
        broken = true;
        throw e;
      }
    }
  }

  void rollback() {
    if (pipeline != null && !broken) {
      pipeline.rollback();
    }
  }

  void requireHealthy() {
    RuntimeException fault = failure.get();
    if (fault != null) {
      throw fault;
    }
  }

  /** Keeps the first fault, for every later callback and for the status. */
  void fail(RuntimeException fault) {
    if (failure.compareAndSet(null, fault)) {
      LOG.error("Pipeline {} has stopped: {}", settings.pipeline().name(), describe(fault));
      LOG.debug("The fault in full", fault);
    }
  }

  /** Stops. After a bad change, the transactions before it still reach their tables. */
  void stop() {
    google.retry().giveUpAfter(PATIENCE_AT_STOP);
    if (broken) {
      requireHealthy();
    } else if (pipeline != null && failure.get() == null) {
      pipeline.finish();
    } else if (pipeline != null) {
      pipeline.rollback();
      requireNonNull(sink).settle();
    }
  }

  PipelineStatus status() {
    Sink started = sink;
    RuntimeException fault = failure.get();
    return new PipelineStatus(
        settings.pipeline().name(),
        settings.pipeline().auditLogMode(),
        started == null ? Mark.START : started.completeUpTo(),
        started == null ? 0 : started.backlog(),
        google.retry().awaited(),
        fault == null ? null : describe(fault),
        started == null ? Map.of() : started.progress());
  }

  @Override
  public void close() {
    // The folder is released last, when no thread is left to touch it.
    try (folder;
        google;
        monitor) {
      Sink started = sink;
      if (started != null) {
        started.close();
      }
      if (claimed) {
        recordFailure();
      }
    }
  }

  private Pipeline open(@Nullable String location) {

    google.datasets().ensure(state.table(), location);
    Claim claim = new Claim(state, folder, settings.pipeline());
    claim.take();
    claimed = true;
    Services services = new Services(settings, google, state, folder, targets);
    if (settings.pipeline().skipInvalidRows()) {
      RowEncoder unused = targets.rejects(state.rejectsTable());
    }
    if (settings.pipeline().auditLogMode()) {
      sink = AuditSink.recover(services);
    } else {
      MergeSink mirrors = MergeSink.open(services, claim, this::failInBackground);
      sink = mirrors;

      mirrors.catchUp();
    }
    pipeline = new Pipeline(settings, state, folder, claim, targets, sink);
    LOG.info("Pipeline {} has started", settings.pipeline().name());
    return pipeline;
  }

  private void failInBackground(RuntimeException fault) {
    broken = true;
    fail(fault);
  }

  /** Leaves the fault where {@code trailbridge status} finds it, if BigQuery can be reached. */
  private void recordFailure() {
    RuntimeException fault = failure.get();
    if (fault != null) {
      google.retry().giveUpAfter(PATIENCE_FOR_ERROR);
      try {
        state.commitLease(lease -> lease.failed(describe(fault)));
      } catch (Fault unrecorded) {
        LOG.debug("Cannot record the fault", unrecorded);
      }
    }
  }

  private static String describe(RuntimeException fault) {
    return fault instanceof Fault ? String.valueOf(fault.getMessage()) : fault.toString();
  }
}
