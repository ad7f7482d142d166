package io.trailbridge.replay.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.scenario.Scenario;
import io.trailbridge.replay.scenario.ScenarioRun;
import io.trailbridge.replay.scenario.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The default charset is fixed when a JVM starts, so these scenarios run in one of their own. */
class OddJvmTest {
  private static final List<String> SCENARIOS =
      List.of(
          "values/every-type",
          "values/every-type-audit",
          "keys/every-type",
          "names/unusual",
          "schema/add-rename-widen",
          "tables/history");

  /** Turkish has a dotless i. The extension gives the Buddhist calendar. */
  @Test
  void zoneLocaleAndCharsetMakeNoDifference(@TempDir Path directory) throws Exception {
    Path output = directory.resolve("output");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Duser.timezone=Pacific/Chatham",
                "-Duser.language=tr",
                "-Duser.extensions=u-ca-buddhist-nu-arab",
                "-Dfile.encoding=ISO-8859-1",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                directory.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(child.waitFor(Duration.ofMinutes(5))).isTrue();
      assertThat(child.exitValue()).as(Files.readString(output, ISO_8859_1)).isZero();
    } finally {
      child.destroyForcibly();
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      assertThat("I".toLowerCase(Locale.getDefault())).isEqualTo("ı");
      for (String name : SCENARIOS) {
        Scenario scenario = Scenario.read(Path.of("../scenarios", name + ".sql"));
        try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
          Site site = Site.local(bigQuery, Files.createTempDirectory(Path.of(arguments[0]), null));
          new ScenarioRun(scenario, scenario.variants(0).getFirst(), site).verify();
        }
      }
    }
  }
}
