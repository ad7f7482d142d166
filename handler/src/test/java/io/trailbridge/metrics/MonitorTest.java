package io.trailbridge.metrics;

import static io.trailbridge.config.PropertiesText.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.admin.Status;
import io.trailbridge.change.Counts;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.pipeline.PipelineStatus;
import io.trailbridge.state.Slot;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
  private static final TableRef TABLE = new TableRef("p", "SHOP", "ORDER LINES");

  @TempDir Path folder;
  private final AtomicReference<PipelineStatus> status =
      new AtomicReference<>(
          new PipelineStatus("SALES", false, Mark.START, 0, List.of(), null, Map.of()));

  @BeforeEach
  void createFolder() throws IOException {
    Files.createDirectory(folder.resolve("SALES"));
  }

  @Test
  void prometheusGetsTheLatestFiguresUnderTheDocumentedNames() throws IOException {
    int port;
    try (ServerSocket free = loopback()) {
      port = free.getLocalPort();
    }
    try (Monitor monitor = Monitor.start(settings("@prometheusPort=" + port), status::get)) {
      assertThat(scrape(port)).contains("trailbridge_lag_seconds{pipeline=\"SALES\"} NaN");
      makeProgress();

      String page = scrape(port);

      assertThat(page)
          .contains(
              "trailbridge_inserts_total{pipeline=\"SALES\",table=\"p.SHOP.ORDER LINES\"} 5.0",
              "trailbridge_backlog_bytes{pipeline=\"SALES\"} 4096.0",
              "trailbridge_waiting{pipeline=\"SALES\"} 1.0",
              "trailbridge_complete_seqno{pipeline=\"SALES\"} 7.0");
      assertThat(Files.readString(Path.of("../docs/operations.md")))
          .contains(
              page.lines()
                  .filter(line -> !line.startsWith("#"))
                  .map(line -> "`" + line.substring(0, line.indexOf('{')) + "`")
                  .toList());
    }
  }

  @Test
  void aPortInUseNamesTheSetting() throws IOException {
    try (ServerSocket taken = loopback()) {
      assertThatThrownBy(
              () -> Monitor.start(settings("@prometheusPort=" + taken.getLocalPort()), status::get))
          .hasMessageContaining("gg.handler.bq.prometheusPort");
    }
  }

  @Test
  void mbeansLastAsLongAsThePipeline() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    try (Monitor monitor = Monitor.start(settings(), status::get)) {
      makeProgress();
      monitor.publish();

      assertThat(
              server.getAttribute(
                  new ObjectName("io.trailbridge:pipeline=SALES,name=backlog_bytes"), "Value"))
          .isEqualTo(4096.0);
      assertThat(
              server.getAttribute(
                  new ObjectName(
                      "io.trailbridge:pipeline=SALES,table=\"p.SHOP.ORDER LINES\",name=inserts"),
                  "Count"))
          .isEqualTo(5L);
    }
    assertThat(server.queryNames(new ObjectName("io.trailbridge:*"), null)).isEmpty();
  }

  @Test
  void aWaitingPipelineCanBeSeenWithoutBigQuery() throws IOException {
    try (Monitor monitor = Monitor.start(settings(), status::get)) {
      makeProgress();
      monitor.publish();

      Status seen = Status.of(settings());

      assertThat(seen.health()).isEqualTo(Status.Health.WAITING);
      assertThat(seen.details().report()).isEqualTo(status.get().report());
      assertThat(Files.getPosixFilePermissions(folder.resolve("SALES/status.json")))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    assertThat(Snapshot.read(settings().pipeline()).orElseThrow().writerIsAlive()).isFalse();
  }

  @Test
  void anotherProcessWithTheSameIdIsNotTheWriter() {
    assertThat(
            new Snapshot(
                    new Snapshot.Writer(ProcessHandle.current().pid(), Instant.EPOCH), status.get())
                .writerIsAlive())
        .isFalse();
  }

  private void makeProgress() {
    Position position = new Position(0, 7, 1500, 0);
    Instant time = Instant.parse("2024-02-29T13:05:00Z");
    Counts counts = new Counts();
    counts.add(Counts.Counter.INSERTS, 5);
    status.set(
        new PipelineStatus(
            "SALES",
            false,
            new Mark(position, time, "1", List.of()),
            4096,
            List.of("merge: unavailable"),
            null,
            Map.of(TABLE, new Slot.TableProgress(position, time, counts))));
  }

  private Settings settings(String... lines) {
    return read(
        "@journalDirectory=" + folder,
        "@projectId=p",
        "@credentials=none",
        String.join("\n", lines));
  }

  private static ServerSocket loopback() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static String scrape(int port) throws IOException {
    try (InputStream page =
        URI.create("http://127.0.0.1:" + port + "/metrics")
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()) {
      return new String(page.readAllBytes(), UTF_8);
    }
  }
}
