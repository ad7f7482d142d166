package io.trailbridge.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mirror of 100 MB in 100 daily partitions, well above the least that a statement is billed. */
class PruningTest {
  private static final long WHOLE_TABLE = 100_000_000;
  private static final long LEAST_BILL = 10 << 20;
  private static final String TABLE =
      "CREATE TABLE shop.orders (id NUMBER(9) PRIMARY KEY, placed DATE, state VARCHAR2(9));\n";
  private static final String ROWS =
      "INSERT INTO shop.orders SELECT LEVEL, DATEADD('DAY', LEVEL - 1, DATE '2025-01-01'), 'open'"
          + " FROM dual CONNECT BY LEVEL <= 100; COMMIT;\n";

  @AutoClose final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"false, COMPRESSED", "true, COMPRESSED", "true, FULL"})
  void rowsThatChangePartitionAreFoundCheaplyAndNeverDoubled(String requiresFilter, Images images) {
    fill(requiresFilter, images);

    long billed =
        billFor(
            images,
            """
            UPDATE shop.orders SET placed = DATE '2026-06-01' WHERE id = 1;
            UPDATE shop.orders SET placed = NULL WHERE id = 50;
            UPDATE shop.orders SET id = 200, placed = DATE '2025-01-03' WHERE id = 60;
            UPDATE shop.orders SET state = 'done' WHERE id = 100;
            DELETE FROM shop.orders WHERE id = 70;
            """);

    assertThat(
            bigQuery.rows(
                "SELECT id, placed, state FROM SHOP.ORDERS WHERE id IN (1, 50, 60, 70, 100, 200)"
                    + " ORDER BY id"))
        .containsExactly(
            List.of("1", "2026-06-01T00:00:00", "open"),
            Arrays.asList("50", null, "open"),
            List.of("100", "2025-04-10T00:00:00", "done"),
            List.of("200", "2025-01-03T00:00:00", "open"));
    assertThat(bigQuery.rows("SELECT COUNT(*), COUNT(scan) FROM SHOP.ORDERS"))
        .containsExactly(List.of("99", "99"));
    // One look-up and one MERGE.
    assertThat(billed).isEqualTo(2 * LEAST_BILL).isLessThan(WHOLE_TABLE / 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"false", "true"})
  void insertsAreBilledOnlyForTheKeyColumns(String requiresFilter) {
    fill(requiresFilter, Images.COMPRESSED);

    // Their keys span the table's, so that clustering cannot be what saves the bytes.
    long billed =
        billFor(
            Images.COMPRESSED,
            "INSERT INTO shop.orders VALUES (0, DATE '2025-01-01', 'new'), (101, NULL, 'new');");

    assertThat(bigQuery.rows("SELECT COUNT(*) FROM SHOP.ORDERS")).containsExactly(List.of("102"));
    assertThat(billed).isEqualTo(LEAST_BILL);
  }

  private void fill(String requiresFilter, Images images) {
    bigQuery.execute(
        """
        CREATE SCHEMA local.SHOP;
        CREATE TABLE SHOP.ORDERS (ID INT64, PLACED DATETIME, STATE STRING, scan STRING)
        PARTITION BY DATE(PLACED) CLUSTER BY ID OPTIONS (require_partition_filter = %s)
        """
            .formatted(requiresFilter));
    long _ = billFor(images, "");
    bigQuery.execute(
        "UPDATE SHOP.ORDERS SET scan = REPEAT('x', %s) WHERE TRUE".formatted(WHOLE_TABLE / 100));
  }

  /** What the mirror is billed for the changes that follow its first rows. */
  private long billFor(Images images, String changes) {
    long before = billed();
    Replay.local(HandlerProperties.minimal(), bigQuery, folder)
        .images(images)
        .run(SqlScript.of(TABLE + ROWS + changes));
    return billed() - before;
  }

  private long billed() {
    return bigQuery.usage().bytesBilledByTable().getOrDefault("local.SHOP.ORDERS", 0L);
  }
}
