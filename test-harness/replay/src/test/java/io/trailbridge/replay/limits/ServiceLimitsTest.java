package io.trailbridge.replay.limits;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.LoggedStatement;
import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.Usage;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.limits.Workload.Change;
import io.trailbridge.replay.replicat.Abend;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The handler against the limits that BigQuery sets. */
class ServiceLimitsTest {
  private static final boolean LONG = Boolean.getBoolean("trailbridge.long");
  private static final int MEBIBYTE = 1 << 20;
  private static final int BATCHES_A_DAY_BY_DEFAULT = 480;

  private final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  @TempDir Path directory;

  @AfterEach
  void close() {
    bigQuery.close();
  }

  private Replay replay(Mode mode) {
    return Replay.local(mode.properties().withSetting("mergeInterval", "0"), bigQuery, directory)
        .groupOps(1);
  }

  private List<String> row(String sql) {
    return bigQuery.rows(sql).getFirst();
  }

  private static String allTables(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "SELECT ID, NOTE FROM LIMITS.T" + i)
        .collect(joining(" UNION ALL ", "(", ")"));
  }

  @Test
  void aBatchOfMoreTablesThanATransactionCanChangeCommitsInGroups() {
    int tables = 101;
    Workload workload = new Workload(tables, tables, i -> Change.insert((int) i, i, "new"));

    replay(Mode.MIRROR).run(workload);

    assertThat(row("SELECT COUNT(*), COUNT(DISTINCT ID) FROM " + allTables(tables)))
        .containsExactly("101", "101");
    assertThat(bigQuery.statements()).extracting(LoggedStatement::error).containsOnlyNulls();
  }

  /**
   * Every table changes in every batch, for a day on the service's clock. A batch of mirrors takes
   * its modelled time, and the next follows at once. Real jobs may be quicker, so their use is also
   * scaled to the most batches that a day can have.
   */
  @ParameterizedTest
  @EnumSource
  void aDayOfActiveTablesStaysWithinEveryQuota(Mode mode) {
    int tables = LONG ? 1_000 : 10;
    Duration interval = LONG ? Duration.ofMinutes(15) : Duration.ofHours(8);
    ModelClock clock = bigQuery.clock();
    Instant midnight = clock.instant().plus(Duration.ofDays(1));
    Workload endless =
        new Workload(
            Long.MAX_VALUE,
            tables,
            i ->
                i < tables
                    ? Change.insert((int) i, 1, "0")
                    : Change.update((int) (i % tables), 1, "" + i / tables));
    List<Usage> usage = new ArrayList<>();
    AtomicBoolean over = new AtomicBoolean();

    replay(mode)
        .progress(_ -> {
          usage.add(bigQuery.usage());
          clock.advance(Comparators.max(interval, Duration.between(clock.instant(), clock.pace())));
          over.set(clock.instant().isAfter(midnight));
        })
        .run(
            new Input() {
              @Override
              @MustBeClosed
              public Stream<TrailEvent> events() {
                return endless.events().takeWhile(_ -> !over.get());
              }
            });

    int batches = usage.size();
    Usage first = usage.getFirst();
    Usage last = usage.getLast();
    double toADay = (double) BATCHES_A_DAY_BY_DEFAULT / (batches - 1);
    System.out.printf(
        "%s: %s batches, %s loads, %s queries, %s GiB billed, %s streams%n",
        mode,
        batches,
        last.loadJobs(),
        last.queryJobs(),
        last.bytesBilled() >> 30,
        last.streamsCreated());
    assertThat(
            row(
                "SELECT COUNT(*), COUNTIF(NOTE = '"
                    + (batches - 1)
                    + "') FROM "
                    + allTables(tables)))
        .containsExactly("" + tables * (mode == Mode.AUDIT ? batches : 1), "" + tables);
    assertThat(last.quotaRefusals()).isZero();
    assertThat(last.loadJobs() - first.loadJobs()).as("loads").isLessThan((long) tables);
    assertThat((last.loadJobs() - first.loadJobs()) * toADay).as("loads a day").isLessThan(100_000);
    assertThat((last.bytesBilled() - first.bytesBilled()) * toADay * 1_000 / tables)
        .as("bytes a day for 1,000 tables")
        .isLessThan(200L << 40);
    assertThat(last.streamsCreated()).isLessThanOrEqualTo(2L * tables);
  }

  @ParameterizedTest
  @EnumSource
  void aCommitLargerThanARequestOrABlockIsSplit(Mode mode) {
    replay(mode).run(new Workload(9, 9, i -> Change.insert(0, i, "x".repeat(5 * MEBIBYTE))));

    assertThat(row("SELECT COUNT(*), SUM(LENGTH(NOTE)) FROM LIMITS.T0"))
        .containsExactly("9", "" + 45 * MEBIBYTE);
  }

  @ParameterizedTest
  @CsvSource({"AUDIT, 21", "MIRROR, 101"})
  void aRowTooBigForBigQueryIsNamedAndItsTransactionIsNotWritten(Mode mode, int mebibytes) {
    Workload workload =
        new Workload(
            4, 2, i -> Change.insert(0, i, i == 3 ? "x".repeat(mebibytes * MEBIBYTE) : "small"));

    assertThatThrownBy(() -> replay(mode).run(workload))
        .isInstanceOf(Abend.class)
        .hasMessageContainingAll(
            "LIMITS.T0", new TrailPosition(0, 1_300).toString(), "skipInvalidRows");

    assertThat(row("SELECT COUNT(*) FROM LIMITS.T0")).containsExactly("2");
  }
}
