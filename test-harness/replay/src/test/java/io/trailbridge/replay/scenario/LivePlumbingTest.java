package io.trailbridge.replay.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.Switches;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The live suite's own machinery, run against the local BigQuery. */
class LivePlumbingTest {
  @TempDir Path directory;

  private final LocalBigQuery bigQuery = LocalBigQuery.inMemory();

  @AfterEach
  void stop() {
    bigQuery.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"values/every-type", "values/existing-table", "tables/history"})
  void runsAScenarioInItsOwnDatasetsAndRemovesOnlyThose(String name) {
    Scenario scenario = Scenario.read(Path.of("../scenarios/" + name + ".sql"));
    bigQuery.execute("CREATE SCHEMA local.DEPOT; CREATE TABLE local.DEPOT.FUEL (kept INT64)");

    try (RemoteSite site = site()) {
      new ScenarioRun(scenario, scenario.variants(0).getFirst(), site).verify();
    }

    assertThat(bigQuery.tables()).containsExactly("local.DEPOT.FUEL");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void probesTellHowEachSwitchIsSet(boolean on) {
    bigQuery.setSwitches(on ? Switches.OPPOSITE : Switches.DEFAULT);

    try (RemoteSite site = site()) {
      Probes probes = new Probes(site);
      assertThat(probes.answers())
          .hasSize(4)
          .allSatisfy((Switch _, Boolean answer) -> assertThat(answer).isEqualTo(on));
      assertThat(probes.expiredStreamFinalizes(bigQuery.clock()::advance)).isEqualTo(on);
    }
  }

  @Test
  void reportsARefusalOfTableDefinitions() throws InterruptedException {
    try (RemoteSite site = site()) {
      assertThat(new Probes(site).refusalOfTableDefinitions().orElseThrow())
          .contains("tableDefinitions");
    }
  }

  @Test
  void reportsWhatASmallMergeIsBilled() {
    try (RemoteSite site = site()) {
      assertThat(new Probes(site).reportOfASmallMerge(20)).containsIgnoringCase("billed");
    }
  }

  private RemoteSite site() {
    return new RemoteSite(
        properties -> properties.local(bigQuery, directory), directory.resolve("journal"));
  }
}
