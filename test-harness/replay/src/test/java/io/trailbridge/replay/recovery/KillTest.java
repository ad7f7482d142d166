package io.trailbridge.replay.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.cli.Main;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills the command line's process, BigQuery and all, and runs the same command again. */
@Tag("long")
class KillTest {
  private static final int ROUNDS = Integer.getInteger("kill.rounds", 10);
  private static final int KILLS = 3;
  private static final Trail TRAIL = Trail.ofTransactions(30);

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void theSameCommandFinishesWhatAKilledOneBegan(Mode mode) throws Exception {
    try (OutputStream out = Files.newOutputStream(directory.resolve("rbq.properties"))) {
      mode.properties().withSetting("mergeInterval", "0").toProperties().store(out, null);
    }
    Files.writeString(directory.resolve("changes.sql"), TRAIL.script());

    // An undisturbed run tells how long there is to choose a moment from.
    long start = System.nanoTime();
    finish(mode, directory.resolve("undisturbed"));
    long duration = System.nanoTime() - start;

    SplittableRandom random = new SplittableRandom(1);
    int killed = 0;
    for (int round = 0; round < ROUNDS; round++) {
      Path local = directory.resolve("round" + round);
      for (int i = 0; i < KILLS; i++) {
        Process replay = start(local);
        if (!replay.waitFor(random.nextLong(duration / 4, duration), TimeUnit.NANOSECONDS)) {
          replay.destroyForcibly().waitFor();
          killed++;
        }
        read(mode, local, Reader::checkNow);
      }
      finish(mode, local);
    }
    assertThat(killed).isPositive();
    System.out.printf("%s: %d kills in %d rounds%n", mode, killed, ROUNDS);
  }

  private void finish(Mode mode, Path local) throws Exception {
    Process replay = start(local);
    try {
      assertThat(replay.waitFor(5, TimeUnit.MINUTES)).isTrue();
      assertThat(replay.exitValue()).as(Files.readString(directory.resolve("log"))).isZero();
    } finally {
      replay.destroyForcibly();
    }
    read(mode, local, Reader::checkComplete);
  }

  /** What the launcher runs, without its build. */
  private Process start(Path local) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + directory,
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "replay",
            "--properties",
            "rbq.properties",
            "--local",
            local.toString(),
            "--group-ops",
            "1",
            "changes.sql")
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("log").toFile())
        .start();
  }

  private static void read(Mode mode, Path local, Consumer<Reader> check) {
    if (Files.exists(local.resolve("bigquery"))) {
      try (LocalBigQuery bigQuery = LocalBigQuery.start(local.resolve("bigquery"))) {
        check.accept(new Reader(mode, TRAIL, bigQuery));
      }
    }
  }
}
