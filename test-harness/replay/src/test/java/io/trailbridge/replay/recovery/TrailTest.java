package io.trailbridge.replay.recovery;

import static io.trailbridge.replay.recovery.Estate.THREE;
import static io.trailbridge.replay.recovery.Estate.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Fault.Kind;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.recovery.Estate.Host;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Trails that start again, repeat themselves, or come in pieces. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(120)
class TrailTest {
  private static final Trail REBUILT =
      Trail.of(
          """
          INSERT INTO shop.parts VALUES (1, 1, 1);
          DROP TABLE shop.parts;
          CREATE TABLE shop.parts (id NUMBER(9) PRIMARY KEY, a NUMBER(9), b NUMBER(9));
          INSERT INTO shop.parts VALUES (2, 2, 2);
          """);

  @RegisterExtension final Estate estate = new Estate();

  @ParameterizedTest
  @EnumSource
  void aRecreatedTrailStopsUntilItsEpochIsRaised(Mode mode) {
    Host host = estate.host(mode);
    host.start().deliver(THREE.transactions(1, 2)).kill();
    List<TrailEvent> recreated = moved(THREE.transactions(3, 3), -800);

    assertStops(Kind.TRAIL_RECREATED, () -> host.run(recreated))
        .hasMessageContaining("trailEpoch=1");
    host.with("trailEpoch", "1").run(recreated);
    host.with("trailEpoch", "1").run(recreated);
    assertStops(Kind.TRAIL_RECREATED, host::start).hasMessageContaining("Set it back");

    assertThat(estate.count("SHOP.NOTES")).isEqualTo(3);
    assertThat(
            estate.bigQuery.rows(
                "SELECT ID FROM SHOP.PARTS ORDER BY " + (mode == Mode.AUDIT ? "_sequence" : "ID")))
        .containsExactly(List.of("1"), List.of("2"), List.of("3"));
  }

  @ParameterizedTest
  @EnumSource
  void aRewoundExtractStopsWithTheCsnToResumeAfter(Mode mode) {
    Host host = estate.host(mode);
    host.start().deliver(THREE.transactions(1, 2)).kill();

    for (int from : new int[] {1, 2}) {
      assertStops(Kind.EXTRACT_REWOUND, () -> host.run(moved(THREE.transactions(from, 3), 10_000)))
          .hasMessageContaining("START REPLICAT RBQ, AFTERCSN 1000001");
    }
    assertStops(
        Kind.EXTRACT_REWOUND, () -> host.with("trailEpoch", "1").run(THREE.transactions(2, 3)));

    host.run(THREE.transactions(3, 3));
    estate.assertHolds(mode, THREE);
  }

  @ParameterizedTest
  @EnumSource
  void aRewoundExtractIsNoticedOnANewHost(Mode mode) {
    estate.host(mode).run(THREE.transactions(1, 2));
    Host heir = estate.host(mode);
    heir.takeOver();
    assertStops(Kind.EXTRACT_REWOUND, () -> heir.run(moved(THREE.transactions(2, 3), 10_000)));
  }

  @Test
  void replayedDdlChangesNothingWhereverTheReplayEnds() {
    Host host = estate.host(Mode.MIRROR);
    host.start().deliver(REBUILT.transactions(1, 2)).kill();
    List<TrailEvent> ddl = REBUILT.transactions(2, 2).subList(0, 2);

    for (List<TrailEvent> replay :
        List.of(ddl, REBUILT.transactions(2, 2), ddl, REBUILT.transactions(1, 2))) {
      host.run(replay);
      estate.assertHolds(Mode.MIRROR, REBUILT);
    }
  }

  @Test
  void ddlThatOpensARunAndIsFollowedByAStopIsNotLost() {
    Host host = estate.host(Mode.MIRROR);
    host.run(REBUILT.transactions(1, 1));
    host.run(REBUILT.transactions(2, 2).subList(0, 2));
    host.run(REBUILT.transactions(2, 2).subList(2, 3));
    estate.assertHolds(Mode.MIRROR, REBUILT);
  }

  @Test
  void halfASplitTransactionNeverShows() {
    Trail trail =
        Trail.of(
            """
            INSERT INTO shop.parts VALUES (1, 1, 1);
            ALTER TABLE shop.parts ADD c NUMBER(9) DEFAULT 7;
            INSERT INTO shop.notes VALUES (1, 1, 1), (1, 1, 1);
            """);
    List<TrailEvent> ddlAndHalf = trail.transactions(2, 2).subList(0, 2);
    Host host = estate.host(Mode.MIRROR).with("mergeInterval", "0");

    host.start().deliver(trail.transactions(1, 1)).deliver(ddlAndHalf).split().kill();
    host.start().deliver(ddlAndHalf).split().stop();
    assertThat(estate.count("SHOP.NOTES")).isZero();

    host.run(trail.transactions(2, 2));
    estate.assertHolds(Mode.MIRROR, trail);
  }

  /** The same changes at other positions. */
  private static List<TrailEvent> moved(List<TrailEvent> events, long bytes) {
    return events.stream()
        .map(event ->
            event instanceof RowChange c
                ? new RowChange(
                    c.table(),
                    c.kind(),
                    new TrailPosition(0, c.position().rba() + bytes),
                    c.commit(),
                    c.last(),
                    c.before(),
                    c.after(),
                    c.tokens())
                : event)
        .toList();
  }
}
