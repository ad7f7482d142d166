package io.trailbridge.localbq.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.engine.Quota;
import io.trailbridge.localbq.engine.Service;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The HTTP server: it routes each request, and does with it what the interceptor decides. */
public final class RestServer implements AutoCloseable {
  private static final Duration CALL_TIME = Duration.ofMillis(100);
  private static final int LARGEST_JSON = 10 << 20;
  private static final int LARGEST_CHUNK = 1 << 30;

  private final Service service;
  private final HttpServer server;
  private final List<Route> routes = new ArrayList<>();

  public RestServer(Service service) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.service = service;
    Uploads uploads = new Uploads(service);
    routes.addAll(new DatasetApi(service).routes());
    routes.addAll(new TableApi(service).routes());
    routes.addAll(new TableDataApi(service).routes());
    routes.addAll(new JobApi(service, uploads).routes());
    routes.addAll(new StorageApi(service, uploads).routes());
    routes.addAll(uploads.routes());
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 1024, "/", this::serve);
    server.setExecutor(service.threads());
    // The dispatcher takes after the thread that starts it, and must not keep the JVM alive.
    CompletableFuture.runAsync(server::start, service.threads()).join();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply;
      try {
        reply = decide(route(exchange));
      } catch (RuntimeException e) {
        reply = failure(e);
      }
      reply.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(
          reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
      if (reply.body().length > 0) {
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private Operation route(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    String method =
        requireNonNullElse(
            exchange.getRequestHeaders().getFirst("X-HTTP-Method-Override"),
            exchange.getRequestMethod());
    List<String> segments =
        Stream.of((method + uri.getRawPath()).split("/"))
            .map(s -> URLDecoder.decode(s.replace("+", "%2B"), UTF_8))
            .toList();
    Map<String, String> parameters = new HashMap<>();
    for (String pair : List.of(requireNonNullElse(uri.getRawQuery(), "").split("&"))) {
      String[] sides = pair.split("=", 2);
      parameters.merge(
          URLDecoder.decode(sides[0], UTF_8),
          sides.length == 1 ? "" : URLDecoder.decode(sides[1], UTF_8),
          (one, other) -> one + "," + other);
    }
    byte[] body =
        body(exchange, uri.getPath().startsWith("/upload/") ? LARGEST_CHUNK : LARGEST_JSON);
    for (Route route : routes) {
      Optional<List<String>> parts = route.match(segments);
      if (parts.isPresent()) {
        return route
            .operation()
            .apply(new Call(parts.get(), parameters, exchange.getRequestHeaders(), body, url()));
      }
    }
    throw ServiceException.unsupported(method + " " + uri.getPath());
  }

  private static byte[] body(HttpExchange exchange, int largest) throws IOException {
    InputStream raw = exchange.getRequestBody();
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    byte[] body = (zipped ? new GZIPInputStream(raw, 1 << 16) : raw).readNBytes(largest + 1);
    raw.transferTo(OutputStream.nullOutputStream());
    if (body.length > largest) {
      throw ServiceException.invalid(
          "Request payload size exceeds the limit: " + largest + " bytes.");
    }
    return body;
  }

  private Reply decide(Operation operation) {
    Decision decision = service.intercept(operation.request());
    Reply unavailable = Reply.of(Failure.UNAVAILABLE.toException());
    return switch (decision) {
      case Decision.Fail(Failure failure) -> Reply.of(failure.toException());
      case Decision.LoseReply _ -> {
        Reply _ = apply(operation, decision);
        yield unavailable;
      }
      case Decision.DelayReply(Duration delay) -> {
        Reply reply = apply(operation, decision);
        service.after(delay).join();
        yield reply;
      }
      case Decision.DeliverLate late -> {
        CompletionStage<?> _ = late.release().thenRun(() -> apply(operation, decision));
        yield unavailable;
      }
      default -> apply(operation, decision);
    };
  }

  private Reply apply(Operation operation, Decision decision) {
    String method = operation.request().method();
    try {
      service.clock().spend(CALL_TIME);
      if (method.matches("(jobs|tables|datasets)\\..*")) {
        service.meter().take(Quota.CALLS, method);
      }
      return operation.work().apply(decision);
    } catch (RuntimeException e) {
      return failure(e);
    }
  }

  private static Reply failure(RuntimeException e) {
    return Reply.of(e instanceof ServiceException refusal ? refusal : ServiceException.defect(e));
  }
}
