package io.trailbridge.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each test withholds an answer until later requests have come, which a serial client never sends.
 */
@Timeout(120)
class LatencyHidingTest {
  @AutoClose final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  @TempDir Path folder;

  @Test
  void anAuditCommitSendsToEveryTableBeforeItWaits() {
    Gathering appends = new Gathering(50);
    bigQuery.setInterceptor(
        request -> request.method().equals("AppendRows") ? appends.join() : Decision.PROCEED);

    Latency.MANY_TABLES.replay(bigQuery, folder).run(Latency.MANY_TABLES.script(1));

    assertThat(appends.met).hasValue(50);
  }

  @Test
  void aLargeCommitKeepsSendingWhileItsFirstAppendIsUnanswered() throws InterruptedException {
    CountDownLatch appends = new CountDownLatch(15);
    bigQuery.setInterceptor(request -> {
      if (!request.method().equals("AppendRows")) {
        return Decision.PROCEED;
      }
      appends.countDown();
      return new Decision.DelayReply(Duration.ofDays(1));
    });

    try (ExecutorService replicat = Executors.newSingleThreadExecutor()) {
      Future<?> replay =
          replicat.submit(() ->
              Latency.LARGE_COMMIT.replay(bigQuery, folder).run(Latency.LARGE_COMMIT.script(1)));
      boolean allCame = appends.await(1, TimeUnit.MINUTES);
      replay.cancel(/* mayInterruptIfRunning= */ true);

      assertThat(allCame).isTrue();
    }
  }

  @Test
  void mirrorCommitsGoOnWhileAMergeRuns() {
    CompletableFuture<Boolean> held = new CompletableFuture<>();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    bigQuery.setInterceptor(request ->
        Latency.isMerge(request.sql()) && held.complete(true)
            ? new Decision.HoldJob(release)
            : Decision.PROCEED);
    List<String> rowsAtLastCommit = new ArrayList<>();

    Latency.BUSY_MERGE
        .replay(bigQuery, folder)
        .progress(checkpoint -> {
          if (checkpoint.operations() > 0
              && held.join()
              && checkpoint.operations() == 50
              && !release.isDone()) {
            rowsAtLastCommit.add(count());
            release.complete(true);
          }
        })
        .run(Latency.BUSY_MERGE.script(10));

    assertThat(rowsAtLastCommit).containsExactly("0");
    assertThat(count()).isEqualTo("10");
  }

  @Test
  void filesOfOneBatchAreLoadedTogether() {
    Gathering loads = new Gathering(2);
    bigQuery.setInterceptor(
        request -> request.startsJob() && request.sql() == null ? loads.join() : Decision.PROCEED);
    // Small tables share a file, unless their keys differ.
    HandlerProperties properties =
        HandlerProperties.minimal()
            .withSetting("bucket", "staging")
            .with(
                "trailbridge.table.SHOP.B.kmsKey",
                "projects/local/locations/us/keyRings/r/cryptoKeys/b");

    Replay.local(properties, bigQuery, folder)
        .run(
            SqlScript.of(
                """
                CREATE TABLE shop.a (id NUMBER(9) PRIMARY KEY, n NUMBER(9));
                CREATE TABLE shop.b (id NUMBER(9) PRIMARY KEY, n NUMBER(9));
                INSERT INTO shop.a VALUES (1, 1);
                INSERT INTO shop.b VALUES (1, 1);
                """));

    assertThat(loads.met).hasValue(2);
  }

  private String count() {
    return bigQuery.rows("SELECT COUNT(*) FROM SHOP.T0").getFirst().getFirst();
  }

  /** Holds requests until a number of them are waiting, and counts those that saw it happen. */
  private static final class Gathering {
    final AtomicInteger met = new AtomicInteger();
    private final CountDownLatch missing;

    Gathering(int requests) {
      missing = new CountDownLatch(requests);
    }

    Decision join() {
      missing.countDown();
      try {
        met.addAndGet(missing.await(20, TimeUnit.SECONDS) ? 1 : 0);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      return Decision.PROCEED;
    }
  }
}
