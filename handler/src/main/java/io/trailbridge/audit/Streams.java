package io.trailbridge.audit;

import static java.util.Objects.requireNonNull;

import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.storage.v1.TableName;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import io.grpc.Status;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.NotYet;
import io.trailbridge.bigquery.Passing;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.TableOptions;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.table.Catalog;
import io.trailbridge.table.TableSql;
import io.trailbridge.value.CivilTime;
import io.trailbridge.value.Values;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates write streams, and finds out how far an abandoned one got. */
final class Streams {
  private static final Duration IDLE_LIFE = Duration.ofDays(3);

  /** How long acknowledged rows, or a new table, may take to show. */
  private static final Duration MAX_DELAY = Duration.ofMinutes(10);

  private final Google google;
  private final Catalog catalog;
  private final SecureRandom random = new SecureRandom();

  Streams(Google google, Catalog catalog) {
    this.google = google;
    this.catalog = catalog;
  }

  Slot.OpenStream create(TableRef table) {
    TableName parent = TableName.of(table.project(), table.dataset(), table.table());
    WriteStream committed = WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED).build();
    WriteStream stream =
        google
            .retry()
            .call(
                "open a stream to " + table,
                () ->
                    unlessNotFound(
                            () -> google.clients().write().createWriteStream(parent, committed))
                        .orElseThrow(() ->
                            catalog.reread(table).isPresent()
                                ? new NotYet("the Storage Write API does not see the table yet")
                                : Catalog.gone(table)));
    long tag = RowFormat.TAG_BIT | random.nextLong() >>> 2;
    return new Slot.OpenStream(
        stream.getName(), tag, Instant.ofEpochSecond(stream.getCreateTime().getSeconds()));
  }

  /**
   * Finalizes a stream, and returns the position of its last row. The order matters: finalizing
   * stops a request that is still on its way from landing after the query.
   */
  Position lastPosition(Shape shape, Slot.OpenStream stream) {
    TableRef table = shape.table();
    AtomicReference<@Nullable Instant> firstLook = new AtomicReference<>();
    return google
        .retry()
        .call(
            "find the last row of " + table,
            () -> {
              Optional<Long> appended =
                  unlessNotFound(() ->
                      google.clients().write().finalizeWriteStream(stream.name()).getRowCount());
              if (appended.equals(Optional.of(0L))) {
                return Position.START;
              }
              FieldValueList found =
                  google
                      .jobs()
                      .query("count the rows of " + table, table, countSql(shape, stream))
                      .get(0);
              long visible = found.get("visible").getLongValue();
              Instant now = CivilTime.instant(found.get("now").getLongValue());
              if (appended
                  .map(rows -> rows == visible)
                  .orElse(!now.isBefore(stream.created().plus(IDLE_LIFE)))) {
                return visible == 0
                    ? Position.START
                    : Position.parse(found.get("latest").getStringValue());
              }
              String problem =
                  appended
                      .map(rows ->
                          "its last stream took " + rows + " rows, but " + visible + " are there")
                      .orElse("its last stream is unknown to BigQuery");
              firstLook.compareAndSet(null, now);
              if (now.isBefore(requireNonNull(firstLook.get()).plus(MAX_DELAY))) {
                throw new NotYet(problem);
              }
              throw new Fault(
                  Fault.Kind.AUDIT_ROWS_MISSING,
                  ("Cannot tell where %s ends: %s. Rows were deleted or have expired, or the table"
                          + " was replaced. Restore them; or run trailbridge reset --table, after"
                          + " which a replay may repeat rows.")
                      .formatted(table, problem));
            });
  }

  private String countSql(Shape shape, Slot.OpenStream stream) {
    Layout layout = catalog.layout(shape.table());
    // Rows wait with no partition time at first. A year back covers every partition unit.
    String unit = layout.partitioning() instanceof TableOptions.ByTime time ? time.unit() : "";
    int days = unit.equals("YEAR") ? 367 : unit.equals("MONTH") ? 32 : 2;
    String since =
        Values.timeText(CivilTime.micros(stream.created().minus(Duration.ofDays(days)))) + "+00";
    return """
    SELECT COUNT(*) AS visible, MAX(t.%s) AS latest, UNIX_MICROS(CURRENT_TIMESTAMP()) AS now
    FROM %s AS t WHERE t.%s = %s AND %s\
    """
        .formatted(
            Sql.name(shape.nameOf(OwnColumn.SEQUENCE)),
            Sql.table(shape.table()),
            Sql.name(shape.nameOf(OwnColumn.STREAM)),
            stream.tag(),
            layout.isPartitionedByIngestion()
                ? "(t._PARTITIONTIME IS NULL OR t._PARTITIONTIME >= "
                    + Sql.literal(ColumnType.TIMESTAMP, since)
                    + ")"
                : TableSql.everyRow(layout, "t"));
  }

  private static <T> Optional<T> unlessNotFound(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (RuntimeException e) {
      if (Passing.grpcCode(e) != Status.Code.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
