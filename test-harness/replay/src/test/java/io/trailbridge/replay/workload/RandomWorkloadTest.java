package io.trailbridge.replay.workload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.input.sql.SourceTable;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.Delivery;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import io.trailbridge.replay.scenario.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives random workloads through the handler, under random groups, batch cuts and images. {@code
 * -Dseeds=17-17} repeats one.
 */
class RandomWorkloadTest {
  @TempDir Path directory;

  private SplittableRandom random;

  static LongStream seeds() {
    // Seed 54 replays rolled-back work from before DDL. Seed 130 can crash DuckDB, and seed 217 has
    // it delete committed and uncommitted rows in one statement.
    String usual = Boolean.getBoolean("trailbridge.long") ? "1-500" : "1-8,54,130,217";
    return Pattern.compile(",")
        .splitAsStream(System.getProperty("seeds", usual))
        .map(range -> range.split("-", 2))
        .flatMapToLong(ends ->
            LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTablesTellWhatTheSourceDid(long seed) throws IOException {
    random = new SplittableRandom(-seed);
    Workload workload = seed % 4 == 0 ? Workload.forAuditLogs(seed) : Workload.forMirrors(seed);
    try {
      switch ((int) (seed % 4)) {
        case 0 -> auditLogHasEveryOperation(workload);
        case 1 -> deletedRowsDoNotDependOnBatches(workload);
        case 2 -> historyHasEveryCommit(workload);
        default -> mirrorEqualsSource(workload);
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e.getMessage() + "\n" + workload, e);
    }
  }

  private void mirrorEqualsSource(Workload workload) {
    HandlerProperties properties = mirrorSettings(workload);
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      for (int steps : List.of(random.nextInt(2, workload.steps()), workload.steps())) {
        SqlScript script = SqlScript.of(workload.sql(steps));
        replay(properties, bigQuery, directory).run(script);
        assertMirrors(script, bigQuery, "TRUE");
      }
    }
  }

  private void historyHasEveryCommit(Workload workload) {
    boolean keepsDeleted = random.nextInt(3) == 0;
    HandlerProperties properties =
        mirrorSettings(workload).withSetting("includeDeletedColumn", "" + keepsDeleted);
    int switchedOn = random.nextBoolean() ? 1 : random.nextInt(2, workload.steps());
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      if (switchedOn > 1) {
        replay(properties, bigQuery, directory).run(SqlScript.of(workload.sql(switchedOn)));
      }
      for (String table : workload.keyedTables()) {
        properties = properties.with("trailbridge.table." + table + ".history", "true");
      }
      replay(properties, bigQuery, directory).run(workload.script());
      assertMirrors(workload.script(), bigQuery, keepsDeleted ? "NOT deleted" : "TRUE");
      new HistoryCheck(workload, Warehouse.of(bigQuery)).assertRightFrom(switchedOn);
    }
  }

  private void deletedRowsDoNotDependOnBatches(Workload workload) throws IOException {
    HandlerProperties properties =
        mirrorSettings(workload).withSetting("includeDeletedColumn", "true");
    List<List<String>> results = new ArrayList<>();
    for (String interval : List.of("0", "3m")) {
      try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
        Replay.local(
                properties.withSetting("mergeInterval", interval),
                bigQuery,
                Files.createTempDirectory(directory, null))
            .images(anyImages())
            .delivery(anyDelivery())
            .run(workload.script());
        results.add(
            assertMirrors(workload.script(), bigQuery, "NOT deleted").stream()
                .flatMap(table -> allRows(table, bigQuery))
                .toList());
      }
    }
    assertThat(results.getFirst()).containsExactlyInAnyOrderElementsOf(results.getLast());
  }

  private void auditLogHasEveryOperation(Workload workload) {
    HandlerProperties properties = HandlerProperties.minimal().withSetting("auditLogMode", "true");
    Images images = anyImages();
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      for (int steps : List.of(random.nextInt(2, workload.steps()), workload.steps())) {
        Delivery delivery = anyDelivery();
        // The older records have less of a before image, which changes what a row can show.
        Set<Delivery.Quirk> quirks = new HashSet<>(delivery.quirks());
        quirks.remove(Delivery.Quirk.OLD_UPDATE_RECORDS);
        Replay.local(properties, bigQuery, directory)
            .images(images)
            .delivery(
                new Delivery(delivery.groupOps(), delivery.maxTransOps(), quirks, delivery.seed()))
            .run(SqlScript.of(workload.sql(steps)));
      }
      AuditCheck.assertLogs(images.apply(workload.script()), Warehouse.of(bigQuery));
    }
  }

  private HandlerProperties mirrorSettings(Workload workload) {
    HandlerProperties properties =
        HandlerProperties.minimal().withSetting("skipInvalidRows", "" + (random.nextInt(4) == 0));
    for (String table : List.of("W.T1", "W.T2")) {
      Optional<String> day = workload.lastingDate(table).filter(_ -> random.nextBoolean());
      if (day.isPresent()) {
        properties = properties.with("trailbridge.table." + table + ".partitionBy", day.get());
      }
    }
    return properties;
  }

  private Replay replay(HandlerProperties properties, LocalBigQuery bigQuery, Path folder) {
    HandlerProperties cut =
        switch (random.nextInt(3)) {
          case 0 -> properties.withSetting("mergeInterval", "0");
          case 1 -> properties.withSetting("maxBatchSize", "" + random.nextInt(1, 1500));
          default -> properties;
        };
    return Replay.local(cut, bigQuery, folder).images(anyImages()).delivery(anyDelivery());
  }

  private Images anyImages() {
    return random.nextInt(4) == 0 ? Images.FULL : Images.COMPRESSED;
  }

  private Delivery anyDelivery() {
    return Delivery.groupsOf(random.nextInt(1, 16)).varied(random);
  }

  private static List<SourceTable> assertMirrors(
      SqlScript script, LocalBigQuery bigQuery, String alive) {
    List<SourceTable> tables = script.finalTables();
    for (SourceTable table : tables) {
      new Expected(table)
          .assertIs(
              Warehouse.of(bigQuery),
              "SELECT * FROM " + table.definition().name() + " WHERE " + alive);
    }
    return tables;
  }

  /** Rows without a key that differ only in dropped columns cannot be told apart. */
  private static Stream<String> allRows(SourceTable table, LocalBigQuery bigQuery) {
    List<String> current =
        table.definition().columns().stream().map(ColumnDefinition::name).toList();
    return Warehouse.of(bigQuery).query("SELECT * FROM " + table.definition().name()).stream()
        .flatMap(rows ->
            rows.values().stream()
                .map(row ->
                    rows.columns().stream()
                        .filter(name ->
                            !table.definition().pseudoKey()
                                || name.equals("deleted")
                                || current.contains(name))
                        .map(name -> name + "=" + row.get(rows.columns().indexOf(name)))
                        .collect(joining(", "))));
  }
}
