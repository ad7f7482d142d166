package io.trailbridge.replay.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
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
  private static final int CHAOS_SEEDS = Boolean.getBoolean("trailbridge.long") ? 10 : 1;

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
                .map(variant ->
                    DynamicTest.dynamicTest(
                        FOLDER.relativize(scenario.file()) + ": " + variant,
                        () -> verify(scenario, variant))));
  }

  private void verify(Scenario scenario, Scenario.Variant variant) throws IOException {
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      new ScenarioRun(
              scenario, variant, Site.local(bigQuery, Files.createTempDirectory(directory, null)))
          .verify();
    }
  }
}
