package io.trailbridge.replay.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs replicat/create-replicat.sh against a mock of the Administration Service. */
class CreateReplicatScriptTest {
  private static final Path ROOT = Path.of("../..");
  private static final Path PARAMS = ROOT.resolve("replicat/audit-log.prm");
  private static final Path PROPERTIES = ROOT.resolve("properties/audit-log.properties");
  private static final String PASSWORD = "a \"tricky\" $pass\\word";

  private record Result(int status, String output) {}

  private final Map<String, JsonNode> stored = new ConcurrentHashMap<>();
  private volatile String state = "stopped";
  private HttpServer service;

  @BeforeEach
  void startService() throws Exception {
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext("/services/v2/", this::serve);
    service.start();
    assumeTrue(
        new ProcessBuilder("bash", "-c", "command -v jq && command -v curl").start().waitFor() == 0,
        "The script needs curl and jq");
  }

  @AfterEach
  void stopService() {
    service.stop(0);
  }

  @Test
  void createsAndStartsTheReplicatFromFilesSavedOnWindows(@TempDir Path folder) throws Exception {
    Path params =
        Files.writeString(
            folder.resolve("a b.prm"), "\uFEFF" + Files.readString(PARAMS).replace("\n", "\r\n"));

    assertThat(run(PASSWORD, "ea", params))
        .isEqualTo(
            new Result(0, "Created Replicat BQAUDIT on trail ea.\nReplicat BQAUDIT is running.\n"));
    JsonNode replicat = stored.get("replicats/BQAUDIT");
    assertThat(replicat.get("config").valueStream().map(JsonNode::asString))
        .isEqualTo(Files.readAllLines(PARAMS));
    assertThat(replicat.get("begin")).hasToString("{\"sequence\":0,\"offset\":0}");
    assertThat(
            stored
                .get("config/files/BQAUDIT.properties")
                .get("lines")
                .valueStream()
                .map(JsonNode::asString))
        .isEqualTo(Files.readAllLines(PROPERTIES));
  }

  @Test
  void leavesAnExistingReplicatAlone() throws Exception {
    stored.put("replicats/BQAUDIT", JsonMapper.shared().createObjectNode());

    assertThat(run(PASSWORD, "ea", PARAMS))
        .isEqualTo(
            new Result(
                1, "create-replicat.sh: Replicat BQAUDIT already exists. Nothing was changed.\n"));
    assertThat(stored).hasSize(1);
  }

  @Test
  void passesOnARefusalAndLeavesNothingBehind() throws Exception {
    assertThat(run("wrong", "ea", PARAMS).output())
        .contains("HTTP 401", "Not authorized")
        .doesNotContain("wrong");
    assertThat(run(PASSWORD, "toolong", PARAMS))
        .isEqualTo(
            new Result(
                1,
                "create-replicat.sh: Cannot create Replicat BQAUDIT: HTTP 400. Bad trail name.\n"));
    assertThat(stored).isEmpty();
  }

  private Result run(String password, String trail, Path params) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            ROOT.resolve("replicat/create-replicat.sh").toString(),
            "--url",
            "http://127.0.0.1:" + service.getAddress().getPort(),
            "--user",
            "admin",
            "--trail",
            trail,
            params.toString(),
            PROPERTIES.toString());
    command.environment().put("OGG_PASSWORD", password);
    Process script = command.redirectErrorStream(true).start();
    String output = new String(script.getInputStream().readAllBytes(), UTF_8);
    return new Result(script.waitFor(), output);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().substring("/services/v2/".length());
    JsonNode body = JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
    String login =
        "Basic " + Base64.getEncoder().encodeToString(("admin:" + PASSWORD).getBytes(UTF_8));
    if (!login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      reply(exchange, 401, "Not authorized.");
    } else if (body.path("source").path("name").asString("").length() > 2) {
      reply(exchange, 400, "Bad trail name.");
    } else {
      switch (exchange.getRequestMethod()) {
        case "POST" -> reply(exchange, stored.putIfAbsent(path, body) == null ? 201 : 409, "");
        case "DELETE" -> reply(exchange, stored.remove(path) == null ? 404 : 200, "");
        case "PATCH" -> {
          state = body.get("status").asString();
          reply(exchange, 200, "");
        }
        default ->
            reply(exchange, stored.containsKey(path.replace("/info/status", "")) ? 200 : 404, "");
      }
    }
  }

  private void reply(HttpExchange exchange, int status, String message) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange
          .getResponseBody()
          .write(
              "{\"messages\": [{\"title\": \"%s\"}], \"response\": {\"status\": \"%s\"}}"
                  .formatted(message, state)
                  .getBytes(UTF_8));
    }
  }
}
