package io.trailbridge.metrics;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.trailbridge.config.MetricsSettings;
import io.trailbridge.config.PipelineSettings;
import io.trailbridge.config.Settings;
import io.trailbridge.config.SettingsException;
import io.trailbridge.pipeline.PipelineStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes a pipeline's status every few seconds, on a thread of its own. After start-up, nothing
 * that goes wrong here stops replication. The pipeline's folder is held from start to close.
 */
public final class Monitor implements AutoCloseable {
  static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("trailbridge-monitor-%d").setDaemon(true).build();

  private static final Logger LOG =
      LoggerFactory.getLogger("oracle.goldengate.trailbridge.metrics");
  private static final long PERIOD_SECONDS = 5;

  private final PipelineSettings pipeline;
  private final Supplier<PipelineStatus> status;
  private final Snapshot.Writer self = Snapshot.Writer.of(ProcessHandle.current());
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(THREADS);
  private final @Nullable Prometheus prometheus;
  private @Nullable Jmx jmx;
  private boolean failing;

  private Monitor(Settings settings, Supplier<PipelineStatus> status) {
    this.pipeline = settings.pipeline();
    this.status = status;
    this.prometheus = listen(settings, status);
  }

  /**
   * Starts. JMX is slow to load, so it waits for the first period to end.
   *
   * @param status is called on other threads, and must not wait for BigQuery
   */
  public static Monitor start(Settings settings, Supplier<PipelineStatus> status) {
    Monitor monitor = new Monitor(settings, status);
    monitor.whileOpen(() -> monitor.save(monitor.self));
    Future<?> unused =
        monitor.timer.scheduleWithFixedDelay(
            monitor::publish, PERIOD_SECONDS, PERIOD_SECONDS, TimeUnit.SECONDS);
    return monitor;
  }

  void publish() {
    whileOpen(() -> {
      if (jmx == null) {
        jmx = new Jmx(status.get());
      }
      jmx.show(status.get());
      save(self);
    });
  }

  @Override
  public synchronized void close() {
    whileOpen(() -> save(null));
    timer.shutdownNow();
    if (jmx != null) {
      jmx.close();
    }
    if (prometheus != null) {
      prometheus.close();
    }
  }

  private void save(Snapshot.@Nullable Writer writer) {
    try {
      new Snapshot(writer, status.get()).write(pipeline);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Logs only the first of a run of failures. */
  private synchronized void whileOpen(Runnable step) {
    if (timer.isShutdown()) {
      return;
    }
    try {
      step.run();
      failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        LOG.warn("Cannot publish the status of pipeline {}: {}", pipeline.name(), e.toString());
      }
      failing = true;
    }
  }

  private static @Nullable Prometheus listen(Settings settings, Supplier<PipelineStatus> status) {
    MetricsSettings metrics = settings.metrics();
    Integer port = metrics.prometheusPort();
    try {
      return port == null
          ? null
          : new Prometheus(new InetSocketAddress(metrics.prometheusHost(), port), status);
    } catch (IOException e) {
      throw new SettingsException(
          "Cannot serve metrics on %s port %s: %s. Give each Replicat its own %sprometheusPort."
              .formatted(
                  metrics.prometheusHost(), port, e.getMessage(), settings.pipeline().keyPrefix()));
    }
  }
}
