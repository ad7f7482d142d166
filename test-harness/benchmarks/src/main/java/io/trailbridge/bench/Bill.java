package io.trailbridge.bench;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.QueryJobConfiguration;
import io.trailbridge.localbq.LocalBigQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes billed for one batch of compressed updates to the last days of a mirror with daily
 * partitions: by the handler, for all of its statements, and by one plain MERGE.
 */
record Bill(long plain, long handler) {
  static final RowShape SHAPE = RowShape.WIDE;
  static final int DAYS = 600;
  static final int ROWS_PER_DAY = 1000;

  private static final int CHANGING_DAYS = 3;
  private static final String MIRROR = Site.DATASET + ".ORDERS";
  private static final String CHANGES = Site.DATASET + ".CHANGES";
  private static final String KEY = "I0";
  private static final String CHANGED = "I1";
  private static final String DAY = "D0";

  static Bill measure(LocalBigQuery bigQuery, Site site, int days, int rowsPerDay)
      throws InterruptedException {
    Workload workload = Workload.of(SHAPE, rowsPerDay);
    long firstKey = Long.parseLong(requireNonNull(workload.rows().getFirst()[0]));
    long endKey = firstKey + (long) days * rowsPerDay;
    long firstChanged = endKey - (long) CHANGING_DAYS * rowsPerDay;
    long handler;
    try (Trail trail =
        new Trail(
            site.properties("BILL")
                .withSetting("mergeInterval", "0")
                .with("trailbridge.table." + MIRROR + ".partitionBy", DAY),
            Trail.table("ORDERS", SHAPE.sourceColumns()))) {
      int day = SHAPE.sourceColumns().stream().map(RowShape.Column::name).toList().indexOf(DAY);
      for (@Nullable String[] row : workload.rows()) {
        row[day] = "2025-01-01:12:00:00";
        trail.insert(row);
      }
      trail.commit();
      repeatFirstDay(bigQuery, days, rowsPerDay);

      long before = bigQuery.usage().bytesBilled();
      for (long key = firstChanged; key < endKey; key++) {
        @Nullable String[] update = new String[SHAPE.sourceColumns().size()];
        update[0] = Long.toString(key);
        update[1] = Long.toString(-key);
        trail.update(update);
      }
      trail.commit();
      handler = bigQuery.usage().bytesBilled() - before;
    }
    List<List<@Nullable String>> afterHandler = summary(bigQuery);

    // Undone first, so that the plain MERGE has the same work, and its result can be compared.
    bigQuery.execute(
        "UPDATE %s SET %s = 0 WHERE %s >= %s".formatted(MIRROR, CHANGED, KEY, firstChanged));
    bigQuery.execute(
        "CREATE TABLE %s AS SELECT k AS %s, -k AS %s FROM UNNEST(GENERATE_ARRAY(%s, %s)) AS k"
            .formatted(CHANGES, KEY, CHANGED, firstChanged, endKey - 1));
    long before = bigQuery.usage().bytesBilled();
    Site.client(site.rest())
        .query(
            QueryJobConfiguration.of(
                "MERGE %1$s AS t USING %2$s AS s ON t.%3$s = s.%3$s WHEN MATCHED THEN UPDATE SET %4$s = s.%4$s"
                    .formatted(MIRROR, CHANGES, KEY, CHANGED)));
    long plain = bigQuery.usage().bytesBilled() - before;
    if (!summary(bigQuery).equals(afterHandler)) {
      throw new IllegalStateException("The handler and the plain MERGE left different rows");
    }
    return new Bill(plain, handler);
  }

  private static void repeatFirstDay(LocalBigQuery bigQuery, int days, int rowsPerDay) {
    bigQuery.execute(
        """
        INSERT INTO %1$s
        SELECT t.* REPLACE (%2$s + d * %4$s AS %2$s, DATETIME_ADD(%3$s, INTERVAL d DAY) AS %3$s)
        FROM %1$s AS t CROSS JOIN UNNEST(GENERATE_ARRAY(1, %5$s)) AS d\
        """
            .formatted(MIRROR, KEY, DAY, rowsPerDay, days - 1));
  }

  private static List<List<@Nullable String>> summary(LocalBigQuery bigQuery) {
    return bigQuery.rows(
        "SELECT %1$s, COUNT(*), SUM(%2$s), SUM(%3$s), COUNT(S0) FROM %4$s GROUP BY 1 ORDER BY 1"
            .formatted(DAY, KEY, CHANGED, MIRROR));
  }
}
