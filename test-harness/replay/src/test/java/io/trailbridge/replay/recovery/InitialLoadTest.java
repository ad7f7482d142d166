package io.trailbridge.replay.recovery;

import static io.trailbridge.replay.recovery.Estate.THREE;
import static io.trailbridge.replay.recovery.Estate.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Fault.Kind;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.recovery.Estate.Host;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads of the rows that the first two of three transactions leave. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(120)
class InitialLoadTest {
  private static final String SECOND_CSN = "1000001";
  private static final List<TrailEvent> LOAD =
      Trail.of(
              """
              INSERT INTO shop.notes VALUES (0, 0, 0), (0, 0, 0);
              INSERT INTO shop.cars VALUES (1, 1, 1), (2, 2, 2);
              INSERT INTO shop.parts VALUES (1, 0, 0), (2, 0, 0);
              """)
          .full()
          .stream()
          .flatMap(
              event -> event instanceof RowChange row ? Stream.of(loaded(row)) : Stream.empty())
          .toList();

  @RegisterExtension final Estate estate = new Estate();

  @ParameterizedTest
  @EnumSource
  void aLoadRunAgainHasEachRowOnceAndMayOverlapTheChanges(Mode mode) {
    Host loader = loader(mode);
    Host changes = estate.host(mode);
    loader.start().deliver(LOAD.subList(0, 1)).kill();
    loader.start().deliver(LOAD.subList(0, 5)).kill();
    assertStops(Kind.INITIAL_LOAD, () -> changes.run(THREE.transactions(1, 3)))
        .hasMessageContaining("has not finished");
    loader.run(LOAD);
    loader.run(LOAD);
    assertRows(2);

    changes.run(THREE.transactions(1, 3));
    assertThat(estate.count("SHOP.NOTES")).isEqualTo(3);
    if (mode == Mode.AUDIT) {
      assertThat(estate.bigQuery.rows("SELECT optype, ID FROM SHOP.CARS ORDER BY _sequence"))
          .hasToString("[[I, 1], [I, 2], [I, 0], [D, 0], [I, 3]]");
    } else {
      assertRows(3);
      assertThat(estate.count("SHOP.CARS_history WHERE _is_current")).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @EnumSource
  void crashesAndFaultsLeaveEachRowOnce(Mode mode, @TempDir Path directory) {
    for (int seed = 0; seed < (Boolean.getBoolean("trailbridge.long") ? 50 : 2); seed++) {
      HandlerProperties properties =
          loader(mode).with("pipeline", "LOAD" + seed).with("datasetId", "SHOP" + seed).properties;
      Replay.local(properties, estate.bigQuery, directory)
          .groupOps(1)
          .chaos(seed)
          .run(LOAD::stream);
      for (String table : Trail.TABLES) {
        assertThat(estate.count("SHOP" + seed + "." + table))
            .as("seed %d, %s", seed, table)
            .isEqualTo(2);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLoadThatCannotProveItsRowsAreTheSameStops(Mode mode) {
    List<TrailEvent> notes =
        Trail.of("INSERT INTO shop.notes VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3);").full().stream()
            .flatMap(
                event -> event instanceof RowChange row ? Stream.of(loaded(row)) : Stream.empty())
            .toList();
    Host loader = loader(mode);
    loader.start().deliver(notes.subList(0, 2)).kill();

    for (List<TrailEvent> other : List.of(notes.reversed(), notes.subList(2, 3))) {
      assertStops(Kind.INITIAL_LOAD, () -> loader.run(other))
          .hasMessageContaining("from its first row");
    }
    assertStops(Kind.INITIAL_LOAD, () -> loader.with("initialLoadCsn", "5").run(notes))
        .hasMessageContaining("another CSN");
    loader.run(notes);
    assertThat(estate.bigQuery.rows("SELECT ID FROM SHOP.NOTES ORDER BY ID"))
        .hasToString("[[1], [2], [3]]");
  }

  @Test
  void aLoadWhoseJournalWasCutShortStops() throws IOException {
    Host loader = loader(Mode.MIRROR);
    loader.start().deliver(LOAD.subList(0, 3)).kill();
    Files.write(loader.folder().resolve("journal-0000000000000000"), new byte[0]);

    assertStops(Kind.JOURNAL_DAMAGED, () -> loader.run(LOAD.subList(3, 6)));
    loader.takeOver();
    loader.run(LOAD);
    assertRows(2);
  }

  @Test
  void loadsAndChangesAreNotMistakenForEachOther() {
    assertStops(Kind.INITIAL_LOAD, () -> estate.host(Mode.AUDIT).run(LOAD))
        .hasMessageContaining("initialLoad=true");
    assertStops(Kind.INITIAL_LOAD, () -> loader(Mode.AUDIT).run(THREE.transactions(1, 1)))
        .hasMessageContaining("only inserts");
  }

  private Host loader(Mode mode) {
    return estate
        .host(mode)
        .with("pipeline", "LOAD")
        .with("initialLoad", "true")
        .with("initialLoadCsn", SECOND_CSN);
  }

  private void assertRows(long each) {
    assertThat(Trail.TABLES.stream().map(table -> estate.count("SHOP." + table)))
        .containsOnly(each);
  }

  private static TrailEvent loaded(RowChange row) {
    TrailEvent.Commit read =
        new TrailEvent.Commit(Instant.parse("2026-06-01T00:00:00Z"), null, null);
    return new RowChange(
        row.table(), row.kind(), TrailPosition.UNSET, read, true, List.of(), row.after(), Map.of());
  }
}
