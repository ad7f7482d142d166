package io.trailbridge.metrics;

import com.google.common.base.Suppliers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.trailbridge.pipeline.PipelineStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves the meters at {@code /metrics}. */
final class Prometheus implements AutoCloseable {
  private static final int THREADS = 4;

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Supplier<PipelineStatus> status;
  private final Supplier<Meters> meters;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Monitor.THREADS);
  private final HttpServer server;

  Prometheus(InetSocketAddress address, Supplier<PipelineStatus> status) throws IOException {
    this.status = status;
    this.meters = Suppliers.memoize(() -> new Meters(registry, status.get()));
    server = HttpServer.create(address, 0);
    server.setExecutor(threads);
    server.createContext("/metrics", this::scrape);
    // The server's thread takes after the one that starts it, and must not keep Replicat's JVM
    // alive.
    CompletableFuture.runAsync(server::start, threads).join();
  }

  private void scrape(HttpExchange exchange) throws IOException {
    try (exchange) {
      meters.get().show(status.get());
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(200, 0);
      registry.scrape(exchange.getResponseBody());
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    registry.close();
  }
}
