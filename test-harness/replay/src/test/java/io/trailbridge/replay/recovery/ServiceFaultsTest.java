package io.trailbridge.replay.recovery;

import static io.trailbridge.replay.recovery.Estate.THREE;
import static io.trailbridge.replay.recovery.Estate.assertStops;
import static io.trailbridge.replay.recovery.Estate.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Fault.Kind;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.Switches;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.recovery.Estate.Host;
import io.trailbridge.replay.replicat.SteppedReplicat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** BigQuery fails, forgets and falls silent. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(120)
class ServiceFaultsTest {
  private static final Interceptor OUTAGE = _ -> new Decision.Fail(Failure.UNAVAILABLE);

  @RegisterExtension final Estate estate = new Estate();

  @ParameterizedTest
  @EnumSource
  void aWriteWithAnUnknownOutcomeTakesEffectOnce(Mode mode) {
    Trail trail = Trail.ofTransactions(5);
    Predicate<Request> write = request -> Estate.isMerge(request) || Estate.isAppend(request);
    SteppedReplicat replicat =
        estate.host(mode).with("mergeInterval", "0").start().deliver(trail.transactions(1, 1));
    CompletableFuture<Void> arrival = new CompletableFuture<>();

    int number = 2;
    for (Decision fate :
        List.of(
            Decision.LOSE_REPLY,
            new Decision.DeliverLate(arrival),
            new Decision.FailJob(Failure.INTERNAL))) {
      AtomicBoolean met = estate.once(write, fate);
      replicat.deliver(trail.transactions(number, number++));
      assertThat(met).isTrue();
    }
    arrival.complete(null);
    replicat.deliver(trail.transactions(5, 5)).stop();
    estate.assertHolds(mode, trail);
  }

  @Test
  void aMergeThatRanThoughItsJobIsNotFoundIsNotRepeated() {
    SteppedReplicat replicat = estate.host(Mode.MIRROR).with("mergeInterval", "0").start();
    replicat.deliver(THREE.transactions(1, 1));
    CompletableFuture<Void> firstEnds = new CompletableFuture<>();
    AtomicInteger merges = new AtomicInteger();
    estate.bigQuery.setInterceptor(request -> {
      if (Estate.isMerge(request) && merges.incrementAndGet() == 1) {
        return new Decision.HoldJob(firstEnds);
      }
      return request.method().equals("jobs.get") && firstEnds.complete(null)
          ? new Decision.Fail(Failure.NOT_FOUND)
          : Decision.PROCEED;
    });
    replicat.deliver(THREE.transactions(2, 3)).stop();

    assertThat(merges).hasValue(3);
    estate.assertHolds(Mode.MIRROR, THREE);
  }

  @Test
  void idleConnectionsAndExpiredStreamsAreReplaced() {
    SteppedReplicat replicat = estate.host(Mode.AUDIT).start().deliver(THREE.transactions(1, 1));
    estate.bigQuery.clock().advance(Duration.ofHours(1));
    replicat.deliver(THREE.transactions(2, 2));
    assertThat(estate.bigQuery.usage().streamsCreated()).isEqualTo(3);
    estate.bigQuery.clock().advance(Duration.ofDays(4));
    replicat.deliver(THREE.transactions(3, 3)).stop();
    assertThat(estate.bigQuery.usage().streamsCreated()).isEqualTo(6);
    estate.assertHolds(Mode.AUDIT, THREE);
  }

  @ParameterizedTest
  @EnumSource
  void aCrashedPipelineResumesAfterAMonth(Mode mode) {
    Host host = estate.host(mode);
    host.start().deliver(THREE.transactions(1, 2)).kill();
    estate.bigQuery.clock().advance(Duration.ofDays(30));
    host.run(THREE.transactions(2, 3));
    estate.assertHolds(mode, THREE);
  }

  /** The first stream takes the start of a large commit, and the second nothing. */
  @Test
  void replacingAStreamTwiceInACommitKeepsWhatTheFirstStored() {
    Trail trail = Trail.of("INSERT INTO shop.notes SELECT x, 0, 0 FROM SYSTEM_RANGE(1, 6000);");
    Host host = estate.host(Mode.AUDIT);
    AtomicInteger appends = new AtomicInteger();
    Set<String> streams = ConcurrentHashMap.newKeySet();
    estate.bigQuery.setInterceptor(request -> {
      if (!Estate.isAppend(request) || appends.incrementAndGet() == 1) {
        return Decision.PROCEED;
      }
      streams.add(request.resource());
      return new Decision.Fail(streams.size() < 3 ? Failure.NOT_FOUND : Failure.ACCESS_DENIED);
    });
    SteppedReplicat replicat = host.start();
    assertStops(Kind.GOOGLE_REFUSED, () -> replicat.deliver(trail.full()));
    replicat.kill();
    assertThat(estate.count("SHOP.NOTES")).isBetween(1L, 5999L);

    host.run(trail.full());
    assertThat(estate.count("SHOP.NOTES")).isEqualTo(6000);
  }

  @Test
  void recoveryOutlastsAStreamThatCannotBeFinalizedTwice() {
    Host host = estate.host(Mode.AUDIT);
    host.start().deliver(THREE.transactions(1, 2)).kill();
    estate.bigQuery.setSwitches(
        Switches.DEFAULT.with(Switch.SECOND_FINALIZE_FAILS).with(Switch.ROWS_LATE_TO_QUERIES));
    AtomicBoolean met =
        estate.once(request -> request.method().equals("FinalizeWriteStream"), Decision.LOSE_REPLY);
    host.run(THREE.transactions(1, 3));
    assertThat(met).isTrue();
    estate.assertHolds(Mode.AUDIT, THREE);
  }

  @Test
  void rowsDeletedFromAnOpenStreamStopRecovery() {
    Host host = estate.host(Mode.AUDIT);
    host.start().deliver(THREE.transactions(1, 2)).kill();
    estate.bigQuery.execute("DELETE FROM SHOP.PARTS WHERE ID = 2");
    estate.bigQuery.setInterceptor(_ -> {
      estate.bigQuery.clock().advance(Duration.ofMinutes(5));
      return Decision.PROCEED;
    });
    assertStops(Kind.AUDIT_ROWS_MISSING, host::start)
        .hasMessageContainingAll("PARTS", "took 2 rows, but 1");
  }

  /** Long enough, by BigQuery's clock, for streams and staging tables to expire. */
  @ParameterizedTest
  @EnumSource
  void aLongOutageIsWaitedOutAndShowsInTheStatus(Mode mode) {
    SteppedReplicat replicat =
        estate.host(mode).with("mergeInterval", "0").start().deliver(THREE.transactions(1, 1));
    AtomicInteger refusals = new AtomicInteger();
    estate.bigQuery.setInterceptor(request ->
        (Estate.isMerge(request) || Estate.isAppend(request) || refusals.get() > 0)
                && refusals.incrementAndGet() > 0
            ? OUTAGE.decide(request)
            : Decision.PROCEED);
    CompletableFuture<?> delivery =
        CompletableFuture.runAsync(
            () -> replicat.deliver(THREE.transactions(2, 3)), Thread::startVirtualThread);
    await(() -> refusals.get() > 5 && replicat.status().contains("WAITING to"));
    assertThat(replicat.status()).contains("unavailable");

    estate.bigQuery.clock().advance(Duration.ofDays(10));
    estate.bigQuery.setInterceptor(Interceptor.NONE);
    delivery.join();
    assertThat(replicat.status()).contains("running");
    replicat.stop();
    estate.assertHolds(mode, THREE);
  }

  @Test
  void aFullJournalHoldsReplicatBackAndSaysSo() {
    Trail trail =
        Trail.of(
            "INSERT INTO shop.notes SELECT x, 0, 0 FROM SYSTEM_RANGE(1, 100); COMMIT;".repeat(2));
    SteppedReplicat replicat =
        estate.host(Mode.MIRROR).with("maxBatchSize", "1k").with("maxJournalSize", "1k").start();
    CompletableFuture<Void> merged = new CompletableFuture<>();
    AtomicBoolean merging = estate.once(Estate::isMerge, new Decision.HoldJob(merged));
    CompletableFuture<?> delivery =
        CompletableFuture.runAsync(
            () -> replicat.deliver(trail.full()), Thread::startVirtualThread);

    await(() -> merging.get() && replicat.status().contains("the journal is full"));
    assertThat(delivery).isNotDone();
    merged.complete(null);
    delivery.join();
    replicat.stop();
    estate.assertHolds(Mode.MIRROR, trail);
  }

  @Test
  void aFaultInTheBackgroundStopsTheNextCallbackAndLeavesNothingBehind() {
    Host host = estate.host(Mode.MIRROR).with("mergeInterval", "1ms").with("bucket", "staging");
    SteppedReplicat replicat = host.start();
    CompletableFuture<Void> committed = new CompletableFuture<>();
    estate.bigQuery.setInterceptor(request -> {
      if (!Estate.isMerge(request)) {
        return Decision.PROCEED;
      }
      committed.join();
      return new Decision.Fail(Failure.ACCESS_DENIED);
    });
    replicat.deliver(THREE.transactions(1, 1));
    committed.complete(null);

    await(() -> replicat.status().contains("STOPPED: [google-refused] Cannot merge into 3 tables"));
    assertStops(
        Kind.GOOGLE_REFUSED, () -> replicat.deliver(THREE.transactions(2, 2).subList(0, 1)));
    assertStops(Kind.GOOGLE_REFUSED, replicat::stop);
    assertThat(estate.bigQuery.objects()).isNotEmpty();

    estate.bigQuery.setInterceptor(Interceptor.NONE);
    host.run(THREE.transactions(2, 3));
    estate.assertHolds(Mode.MIRROR, THREE);
    assertThat(estate.bigQuery.objects()).isEmpty();
    assertThat(estate.bigQuery.tables()).noneMatch(table -> table.contains("staging"));
  }

  @Test
  void whatAFencedProcessStagedGoesAtTheNextStart() {
    Host heir = estate.host(Mode.MIRROR).with("bucket", "staging");
    SteppedReplicat older =
        estate
            .host(Mode.MIRROR)
            .with("bucket", "staging")
            .start()
            .deliver(THREE.transactions(1, 1));
    heir.takeOver();
    heir.run(THREE.transactions(1, 3));
    assertStops(Kind.FENCED, older::stop);

    heir.run(List.of());
    assertThat(estate.bigQuery.objects()).isEmpty();
    assertThat(estate.bigQuery.tables()).noneMatch(table -> table.contains("staging"));
    estate.assertHolds(Mode.MIRROR, THREE);
  }

  @ParameterizedTest
  @EnumSource
  void aPipelineWithNothingNewRunsNoJobs(Mode mode) {
    Host host = estate.host(mode).with("mergeInterval", "0");
    host.run(THREE.transactions(1, 2));
    SteppedReplicat replicat = host.start();
    Map<String, Long> calls = estate.bigQuery.usage().calls();

    replicat.deliver(THREE.transactions(1, 2)).status();
    replicat
        .deliver(THREE.transactions(2, 2).subList(0, 1))
        .deliver(List.of(new TrailEvent.Rollback()));
    assertThat(estate.bigQuery.usage().calls()).isEqualTo(calls);
  }
}
