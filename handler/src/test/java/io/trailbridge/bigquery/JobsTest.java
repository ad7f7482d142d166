package io.trailbridge.bigquery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.Job;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.PropertiesText;
import io.trailbridge.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class JobsTest {
  private final Retry retry = new Retry();
  private final List<String> awaited = new CopyOnWriteArrayList<>();

  @Test
  void aSlowJobShowsAsAwaitedUntilItEnds() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::runUntilAwaited);
    server.start();
    Settings settings =
        PropertiesText.read(
            "@projectId=p\n@credentials=none\n@url=http://127.0.0.1:"
                + server.getAddress().getPort());
    try (Clients clients = Clients.open(settings.connection())) {
      Jobs jobs =
          new Jobs(
              clients, retry, new Datasets(clients, retry, settings), "P", Duration.ofMillis(100));

      Job job = jobs.execute("merge into T", new TableRef("p", "d", "T"), "SELECT 1");

      assertThat(awaited.get(0))
          .startsWith("merge into T: job trailbridge_P_")
          .contains("has run for over");
      assertThat(job.getStatus().getState()).hasToString("DONE");
      assertThat(retry.awaited()).isEmpty();
    } finally {
      server.stop(0);
    }
  }

  /** One reply serves as the dataset and as the job. */
  private void runUntilAwaited(HttpExchange exchange) throws IOException {
    awaited.addAll(retry.awaited());
    byte[] reply =
        """
        {"datasetReference": {"projectId": "p", "datasetId": "d"}, "location": "US",
         "jobReference": {"projectId": "p", "jobId": "j"}, "status": {"state": "%s"},
         "configuration": {"query": {"query": "SELECT 1"}}}
        """
            .formatted(awaited.isEmpty() ? "RUNNING" : "DONE")
            .getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }
}
