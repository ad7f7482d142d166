package io.trailbridge.replay.recovery;

import static io.trailbridge.replay.recovery.Estate.THREE;
import static io.trailbridge.replay.recovery.Estate.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Fault.Kind;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.replay.recovery.Estate.Host;
import io.trailbridge.replay.replicat.SteppedReplicat;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two processes, two deployments or two pipelines, where there should be one. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(120)
class DeploymentsTest {
  @RegisterExtension final Estate estate = new Estate();

  @ParameterizedTest
  @EnumSource
  void anOlderProcessIsFenced(Mode mode) throws IOException {
    Host first = estate.host(mode).with("mergeInterval", "0");
    Host second = estate.host(mode).with("mergeInterval", "0");
    SteppedReplicat older = first.start().deliver(THREE.transactions(1, 1));
    first.copyTo(second);
    SteppedReplicat newer = second.start();

    assertStops(Kind.FENCED, () -> older.deliver(THREE.transactions(2, 2)));
    assertThat(estate.count("SHOP.NOTES")).isEqualTo(1);
    older.abandon();

    newer.deliver(THREE.transactions(1, 3)).stop();
    estate.assertHolds(mode, THREE);
    assertStops(Kind.OTHER_DEPLOYMENT, first::start).hasMessageContaining("stale");
  }

  @ParameterizedTest
  @EnumSource
  void aDeadProcessesWriteThatArrivesLateHasNoEffect(Mode mode) {
    Host host = estate.host(mode).with("mergeInterval", "0");
    SteppedReplicat dying = host.start().deliver(THREE.transactions(1, 1));
    CompletableFuture<Void> arrival = new CompletableFuture<>();
    AtomicBoolean sent = new AtomicBoolean();
    estate.bigQuery.setInterceptor(request ->
        sent.get()
            ? new Decision.Fail(Failure.ACCESS_DENIED)
            : (Estate.isMerge(request) || Estate.isAppend(request)) && !sent.getAndSet(true)
                ? new Decision.DeliverLate(arrival)
                : Decision.PROCEED);
    assertStops(Kind.GOOGLE_REFUSED, () -> dying.deliver(THREE.transactions(2, 2)));
    dying.kill();

    SteppedReplicat next = host.start();
    arrival.complete(null);
    next.deliver(THREE.transactions(2, 3)).stop();
    estate.assertHolds(mode, THREE);
  }

  @ParameterizedTest
  @EnumSource
  void aSecondDeploymentIsRefusedAndDisturbsNothing(Mode mode) {
    SteppedReplicat first = estate.host(mode).start().deliver(THREE.transactions(1, 1));

    assertStops(Kind.OTHER_DEPLOYMENT, estate.host(mode)::start)
        .hasMessageContainingAll("--take-over", "ALTER REPLICAT RBQ, EXTSEQNO 0, EXTRBA 0");

    first.deliver(THREE.transactions(2, 3)).stop();
    estate.assertHolds(mode, THREE);
  }

  @ParameterizedTest
  @EnumSource
  void aTakeOverAfterACleanStopNeedsNoOverlap(Mode mode) {
    Host old = estate.host(mode);
    Host heir = estate.host(mode);
    old.run(THREE.transactions(1, 2));
    heir.takeOver();
    heir.run(THREE.transactions(3, 3));

    estate.assertHolds(mode, THREE);
    assertStops(Kind.OTHER_DEPLOYMENT, old::start).hasMessageContaining("another deployment");
  }

  @ParameterizedTest
  @EnumSource
  void aLostFolderNeedsATakeOverAndAnOverlap(Mode mode) throws IOException {
    Host host = estate.host(mode);
    host.run(THREE.transactions(1, 1));
    host.start().deliver(THREE.transactions(2, 2)).kill();
    Estate.delete(host.folder());
    assertStops(Kind.OTHER_DEPLOYMENT, host::start).hasMessageContaining("lost");

    host.takeOver();
    assertStops(Kind.TRAIL_GAP, () -> host.run(THREE.transactions(3, 3)))
        .hasMessageContaining("ALTER REPLICAT RBQ");
    // Neither a clean stop nor a second take-over makes the gap forgotten.
    host.run(List.of());
    host.takeOver();
    assertStops(Kind.TRAIL_GAP, () -> host.run(THREE.transactions(3, 3)));

    host.run(THREE.transactions(1, 3));
    estate.assertHolds(mode, THREE);
  }

  @Test
  void aSecondHandlerOnOneFolderIsRefusedWithTheAlternative() {
    Host host = estate.host(Mode.AUDIT);
    SteppedReplicat first = host.start();
    assertStops(Kind.ALREADY_RUNNING, host::start)
        .hasMessageContainingAll("coordinated", "several Replicats");
    first.deliver(THREE.transactions(1, 3)).stop();
    estate.assertHolds(Mode.AUDIT, THREE);
  }

  @Test
  void aMirrorHasOneWriterAndAPipelineOneMode() {
    Host owner = estate.host(Mode.MIRROR);
    owner.run(THREE.transactions(1, 2));

    Host other = owner.with("pipeline", "OTHER");
    assertStops(Kind.SECOND_WRITER, () -> other.run(THREE.transactions(3, 3)))
        .hasMessageContaining("rbq");
    Host auditor = estate.host(Mode.AUDIT).with("pipeline", "AUDITOR");
    assertStops(Kind.SECOND_WRITER, () -> auditor.run(THREE.transactions(3, 3)));
    assertStops(Kind.MODE_CHANGED, () -> owner.with("auditLogMode", "true").start());

    owner.run(THREE.transactions(3, 3));
    estate.assertHolds(Mode.MIRROR, THREE);
  }

  @Test
  void thePrintedStatementsCleanATableWithDuplicateKeys() {
    estate.bigQuery.execute(
        """
        CREATE SCHEMA `local.SHOP`;
        CREATE TABLE SHOP.PARTS (ID INT64, A INT64, B INT64, position STRING);
        INSERT INTO SHOP.PARTS VALUES (9, 1, 1, '01'), (9, 3, 3, '03'), (9, 2, 2, '02')
        """);
    Host host = estate.host(Mode.MIRROR);
    String message =
        assertStops(Kind.DUPLICATE_KEYS, () -> host.run(THREE.transactions(1, 3)))
            .actual()
            .getMessage();

    estate.bigQuery.execute(message.substring(message.indexOf("CREATE")));
    host.run(THREE.transactions(1, 3));
    assertThat(estate.bigQuery.rows("SELECT ID, A FROM SHOP.PARTS ORDER BY ID"))
        .containsExactly(
            List.of("1", "0"), List.of("2", "0"), List.of("3", "0"), List.of("9", "3"));
  }

  @Test
  void newerFormatsAreRefusedAndLeftAlone() {
    Host host = estate.host(Mode.MIRROR);
    host.start().deliver(THREE.transactions(1, 3)).kill();

    Map<?, ?> identity = rewriteIdentity(host, _ -> Map.of("format", 2, "unheardOf", true));
    assertStops(Kind.NEWER_FORMAT, host::start).hasMessageContainingAll("Folder", "format 2");
    rewriteIdentity(host, _ -> identity);

    String edit =
        "UPDATE trailbridge.RBQ_state SET details = REPLACE(details, '\"format\":%s',"
            + " '\"format\":%s') WHERE TRUE";
    estate.bigQuery.execute(edit.formatted(1, 2));
    assertStops(Kind.NEWER_FORMAT, host::start).hasMessageContainingAll("State table", "format 2");
    estate.bigQuery.execute(edit.formatted(2, 1));

    host.run(List.of());
    estate.assertHolds(Mode.MIRROR, THREE);
  }

  @Test
  void aDroppedTableIsNotQuietlyStartedAgain() {
    Host host = estate.host(Mode.MIRROR);
    host.run(THREE.transactions(1, 1));
    estate.bigQuery.execute("DROP TABLE SHOP.NOTES");
    assertStops(Kind.TABLE_GONE, () -> host.run(THREE.transactions(2, 2)))
        .hasMessageContaining("NOTES");
    estate.bigQuery.execute("DROP TABLE trailbridge.RBQ_state");
    assertStops(Kind.TABLE_GONE, host::start).hasMessageContaining("RBQ_state");
  }

  private static Map<?, ?> rewriteIdentity(Host host, UnaryOperator<Map<?, ?>> change) {
    try (PipelineFolder folder = PipelineFolder.lock(host.properties.settings().pipeline())) {
      Map<?, ?> before = folder.read("identity.json", Map.class).orElseThrow();
      folder.write("identity.json", change.apply(before));
      return before;
    }
  }
}
