package io.trailbridge.replay.scenario;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.trailbridge.localbq.Switch;
import io.trailbridge.replay.replicat.HandlerProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs on a real Google project, and only under {@code -Plive}. See docs/testing.md. */
@Tag("live")
class LiveTest {
  private static final String PREFIX = "live.";
  private static final int MIRROR_ROWS = 500_000;

  @TempDir Path directory;

  @TestFactory
  Stream<DynamicTest> everyScenarioHolds() throws IOException {
    return ScenariosTest.scenarios().stream()
        .map(scenario ->
            DynamicTest.dynamicTest(
                scenario.file().toString(),
                () -> {
                  try (RemoteSite site = site()) {
                    new ScenarioRun(scenario, scenario.variants(0).getFirst(), site).verify();
                  }
                }));
  }

  @Test
  void answersWhatTheDocumentsLeaveOpen() throws IOException, InterruptedException {
    try (RemoteSite site = site()) {
      Probes probes = new Probes(site);
      String answers =
          probes.answers().entrySet().stream().map(answer -> answer + "\n").collect(joining());
      Files.writeString(
          Path.of("target/live-findings.txt"),
          answers
              + "tableDefinitions in a script: "
              + probes.refusalOfTableDefinitions().orElse("accepted")
              + "\n\nTen updates to a mirror of 500 MB:\n"
              + probes.reportOfASmallMerge(MIRROR_ROWS));

      assertThat(
              site.query("SELECT COUNT(*) AS n FROM `PROBES.MIRROR` WHERE N = 1")
                  .orElseThrow()
                  .values())
          .containsExactly(List.of("10"));
    }
  }

  @Test
  @EnabledIfSystemProperty(
      named = "awaitExpiry",
      matches = "true",
      disabledReason = "It takes over three days")
  void answersWhetherAnExpiredStreamFinalizes() throws IOException {
    try (RemoteSite site = site()) {
      boolean finalizes =
          new Probes(site).expiredStreamFinalizes(Uninterruptibles::sleepUninterruptibly);
      Files.writeString(
          Path.of("target/live-expiry.txt"),
          Switch.EXPIRED_STREAM_FINALIZES + "=" + finalizes + "\n");
      assertThat(site.query("SELECT value FROM `probes.expired`").orElseThrow().values())
          .as("the rows outlast their stream")
          .hasSize(1);
    }
  }

  private RemoteSite site() throws IOException {
    assertThat(System.getProperty(PREFIX + "projectId")).as("-Dlive.projectId").isNotBlank();
    return new RemoteSite(LiveTest::withLiveSettings, Files.createTempDirectory(directory, null));
  }

  private static HandlerProperties withLiveSettings(HandlerProperties properties) {
    HandlerProperties live = properties;
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith(PREFIX)) {
        live = live.withSetting(key.substring(PREFIX.length()), System.getProperty(key));
      }
    }
    return live;
  }
}
