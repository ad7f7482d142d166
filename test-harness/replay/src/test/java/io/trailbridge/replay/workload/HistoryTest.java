package io.trailbridge.replay.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.sql.Images;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  private static final String CUSTOMERS =
      """
      CREATE TABLE shop.customers (id NUMBER(9) PRIMARY KEY, city VARCHAR2(9), tier NUMBER(1));
      INSERT INTO shop.customers VALUES (9, 'Rome', 1);
      TRUNCATE TABLE shop.customers;
      INSERT INTO shop.customers VALUES (1, 'Oslo', 1), (2, 'Lima', 1), (3, 'Bern', 1);
      COMMIT;
      UPDATE shop.customers SET tier = 2 WHERE id = 1;
      COMMIT;
      UPDATE shop.customers SET id = 4 WHERE id = 2;
      DELETE FROM shop.customers WHERE id = 3;
      UPDATE shop.customers SET city = 'Kyiv' WHERE id = 1\
      """;

  private Deployment site;

  @BeforeEach
  void start(@TempDir Path directory) {
    site = new Deployment(directory).source(CUSTOMERS);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void theManualsQueryGivesTheTableAsOfATime() throws IOException {
    site.set("trailbridge.table.SHOP.*.history=true").replay();
    String query = documentedQuery(0);

    assertThat(site.rows(query)).containsExactlyInAnyOrder("1 Kyiv 2", "4 Lima 1");
    assertThat(site.rows(query.replace("06-01 00:00:00", "01-01 00:00:03")))
        .containsExactlyInAnyOrder("1 Oslo 2", "2 Lima 1", "3 Bern 1");
    assertThat(site.rows(query.replace("06-01 00:00:00", "01-01 00:00:01"))).isEmpty();
  }

  @Test
  void theManualsQueryGivesAnAuditTablesLatestRows() throws IOException {
    site.set("auditLogMode=true").with(replay -> replay.images(Images.FULL)).replay();

    assertThat(site.rows(documentedQuery(1))).containsExactlyInAnyOrder("1 Kyiv 2", "4 Lima 1");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "3m, 0", "3m, -1"})
  void versionsKeepTheirOrderWhenCommitTimesDoNotAdvance(String interval, int pace) {
    site.set("trailbridge.table.SHOP.*.history=true").set("mergeInterval=" + interval);
    site.with(replay -> replay.groupOps(1).mapping(trail -> new Retimed(trail, pace))).replay();
    site.source("UPDATE shop.customers SET tier = 3 WHERE id = 1").replay();

    assertThat(
            site.rows(
                "SELECT CITY, TIER, _valid_from, _valid_to FROM SHOP.CUSTOMERS_history WHERE ID = 1"
                    + " ORDER BY _valid_from"))
        .map(row -> row.replace("2026-01-01T00:00:00.00000", ""))
        .containsExactly("Oslo 1 2Z 3Z", "Oslo 2 3Z 4Z", "Kyiv 2 4Z 5Z", "Kyiv 3 5Z null");
  }

  @Test
  void aHistoryThatWasSwitchedOffCatchesUpWithoutOverlaps() {
    site.set("trailbridge.table.SHOP.*.history=true").replay();
    site.set("trailbridge.table.SHOP.*.history=false");
    site.source(
            "UPDATE shop.customers SET tier = 3 WHERE id = 1; DELETE FROM shop.customers WHERE id ="
                + " 4")
        .replay();
    site.set("trailbridge.table.SHOP.*.history=true")
        .source("UPDATE shop.customers SET tier = 4")
        .replay();

    assertThat(
            site.rows(
                "SELECT ID, TIER, _valid_from, _valid_to FROM SHOP.CUSTOMERS_history WHERE"
                    + " _valid_from >= TIMESTAMP '2026-01-01 00:00:04'"))
        .map(row -> row.replaceAll("2026-01-01T00:00:0|\\.0+", ""))
        .containsExactlyInAnyOrder("1 2 4Z 5Z", "4 1 4Z 5Z", "1 3 5Z 6Z", "1 4 6Z null");
  }

  private static String documentedQuery(int index) throws IOException {
    return Pattern.compile("(?s)```sql\n(.*?)```")
        .matcher(Files.readString(Path.of("../../docs/history.md")))
        .results()
        .toList()
        .get(index)
        .group(1);
  }

  /** A trail whose clock stands still, or runs backwards. */
  private record Retimed(Input trail, int pace) implements Input {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    @Override
    @MustBeClosed
    public Stream<TrailEvent> events() {
      return trail.events().map(event -> event instanceof RowChange row ? retimed(row) : event);
    }

    private RowChange retimed(RowChange row) {
      Instant time = START.plus(Duration.between(START, row.commit().time()).multipliedBy(pace));
      return new RowChange(
          row.table(),
          row.kind(),
          row.position(),
          new TrailEvent.Commit(time, row.commit().csn(), row.commit().xid()),
          row.last(),
          row.before(),
          row.after(),
          row.tokens());
    }
  }
}
