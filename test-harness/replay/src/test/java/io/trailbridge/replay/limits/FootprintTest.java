package io.trailbridge.replay.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.limits.SmallReplicat.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the handler needs of its host, with BigQuery in another process. */
class FootprintTest {
  private static final boolean LONG = Boolean.getBoolean("trailbridge.long");

  private final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  @TempDir Path directory;

  @AfterEach
  void close() {
    bigQuery.close();
  }

  /** Runs a Replicat to its end under {@code -Xmx512m}, and returns what it printed. */
  private List<String> replicat(Job job, Mode mode, long operations)
      throws IOException, InterruptedException {
    Path errors = directory.resolve("errors.log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=" + (LONG ? 4 : 1),
                "-cp",
                System.getProperty("java.class.path"),
                SmallReplicat.class.getName(),
                job.name(),
                mode.name(),
                Long.toString(operations),
                bigQuery.restUrl().toString(),
                bigQuery.writeUrl().toString(),
                directory.toString())
            .redirectError(errors.toFile())
            .start();
    try {
      List<String> lines = process.inputReader(UTF_8).readAllLines();
      assertThat(process.waitFor()).as("%s%n%s", lines, Files.readString(errors)).isZero();
      return lines;
    } finally {
      process.destroyForcibly();
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneHugeTransactionWithKeyChangesFitsASmallHeap(Mode mode) throws Exception {
    long operations = LONG ? 10_000_000 : 40_000;
    long rows = operations / 2;

    replicat(Job.ONE_TRANSACTION, mode, operations);

    if (mode == Mode.AUDIT) {
      // A key change is logged as a delete and an insert.
      String logged = Long.toString(operations + rows / 2);
      assertThat(bigQuery.rows("SELECT COUNT(*), COUNT(DISTINCT _sequence) FROM LIMITS.T0"))
          .containsExactly(List.of(logged, logged));
    } else {
      String sql =
          "SELECT COUNT(*), COUNTIF(NOTE = 'changed'), COUNTIF(NOTE = CONCAT('note of row ', ID -"
              + " "
              + rows
              + ")) FROM LIMITS.T0";
      assertThat(bigQuery.rows(sql))
          .containsExactly(List.of("" + rows * 3 / 4, "" + rows / 4, "" + rows / 2));
    }
  }

  @ParameterizedTest
  @EnumSource
  void heapThreadsAndConnectionsStayFlatOverManyCommits(Mode mode) throws Exception {
    long commits = LONG ? 100_000 : 500;

    List<long[]> samples =
        replicat(Job.MANY_COMMITS, mode, commits).stream()
            .map(line -> Stream.of(line.split(" ")).mapToLong(Long::parseLong).toArray())
            .toList();

    samples.forEach(sample ->
        System.out.println(mode + " heap, threads, open files: " + Arrays.toString(sample)));
    assertThat(bigQuery.rows("SELECT COUNT(*) FROM LIMITS.T0"))
        .containsExactly(List.of("" + commits / SmallReplicat.TABLES));
    assertThat(samples).hasSize(SmallReplicat.SAMPLES);
    // The margins are for pools that are still filling, and for a merge that is under way.
    assertThat(samples.getLast()[0]).as("heap").isLessThan(samples.getFirst()[0] + (16 << 20));
    assertThat(samples.getLast()[1]).as("threads").isLessThan(samples.getFirst()[1] + 20);
    assertThat(samples.getLast()[2])
        .as("open files and sockets")
        .isLessThan(samples.getFirst()[2] + 20);
  }
}
