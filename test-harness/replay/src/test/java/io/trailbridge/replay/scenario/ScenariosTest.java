package io.trailbridge.replay.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.Switches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs every file in test-harness/scenarios, or those whose path holds {@code -Dscenario}. */
@Execution(ExecutionMode.CONCURRENT)
class ScenariosTest {
  private static final Path FOLDER = Path.of(System.getProperty("scenario.folder", "../scenarios"));
  private static final boolean LONG = Boolean.getBoolean("trailbridge.long");
  private static final int CHAOS_SEEDS = LONG ? 10 : 1;

  @TempDir Path directory;

  static List<Scenario> scenarios() throws IOException {
    try (Stream<Path> files = Files.walk(FOLDER)) {
      List<Scenario> scenarios =
          files
              .filter(file ->
                  file.toString().endsWith(".sql")
                      && file.toString().contains(System.getProperty("scenario", "")))
              .sorted()
              .map(Scenario::read)
              .toList();
      assertThat(scenarios).isNotEmpty();
      return scenarios;
    }
  }

  @TestFactory
  Stream<DynamicTest> everyScenarioHoldsInEveryVariant() throws IOException {
    return scenarios().stream()
        .flatMap(scenario ->
            scenario.variants(CHAOS_SEEDS).stream()
                .flatMap(variant ->
                    switches(variant)
                        .map(switches ->
                            DynamicTest.dynamicTest(
                                FOLDER.relativize(scenario.file())
                                    + ": "
                                    + variant
                                    + (switches.on().isEmpty() ? "" : ", opposite switches"),
                                () -> verify(scenario, variant, switches)))));
  }

  /** A long run goes both ways. Otherwise chaos, or {@code -DoppositeSwitches}, flips them all. */
  private static Stream<Switches> switches(Scenario.Variant variant) {
    boolean flipped =
        variant.batches() == Scenario.Batches.CHAOS || Boolean.getBoolean("oppositeSwitches");
    return LONG
        ? Stream.of(Switches.DEFAULT, Switches.OPPOSITE)
        : Stream.of(flipped ? Switches.OPPOSITE : Switches.DEFAULT);
  }

  private void verify(Scenario scenario, Scenario.Variant variant, Switches switches)
      throws IOException {
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      bigQuery.setSwitches(switches);
      new ScenarioRun(
              scenario, variant, Site.local(bigQuery, Files.createTempDirectory(directory, null)))
          .verify();
    }
  }
}
