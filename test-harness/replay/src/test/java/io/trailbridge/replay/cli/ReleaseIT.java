package io.trailbridge.replay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, unpacked in another folder and run with only a JDK. */
class ReleaseIT {
  private static final String NAME = System.getProperty("release.name");

  @TempDir Path directory;

  @Test
  void theDemoRunsFromTheUnpackedArchive() throws IOException, InterruptedException {
    Path folder = Files.createDirectory(directory.resolve("a folder"));
    run(folder, "tar", "-xzf", Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString());
    Path release = folder.resolve(NAME);

    assertThat(run(folder, release.resolve("bin/trailbridge").toString(), "demo"))
        .contains("Mirror and source agree on all 5 rows of 2 tables.");
    assertThat(release.resolve("trailbridge-handler.jar")).isNotEmptyFile();
    assertThat(release.resolve("THIRD-PARTY.txt"))
        .content()
        .contains("picocli", "duckdb", "google-cloud-bigquery");
  }

  /** The output of a command that must succeed and say nothing on standard error. */
  private String run(Path folder, String... command) throws IOException, InterruptedException {
    Path errors = directory.resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(Redirect.to(errors.toFile()));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    assertThat(errors).isEmptyFile();
    return output;
  }
}
