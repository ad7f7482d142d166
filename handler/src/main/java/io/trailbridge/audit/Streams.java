package io.trailbridge.audit;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.TableName;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import io.grpc.Status;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.NotYet;
import io.trailbridge.bigquery.Passing;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Counts;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.MetaColumn;
import io.trailbridge.config.TableOptions;
import io.trailbridge.pipeline.Services;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Creates write streams, and finds out how far an abandoned one got. */
final class Streams {
  private static final Duration IDLE_LIFE = Duration.ofDays(3);

  /** How long acknowledged rows, or a new table, may take to show. */
  private static final Duration MAX_DELAY = Duration.ofMinutes(10);

  private static final int STEADY_LOOKS = 2;

  private final Google google;
  private final Catalog catalog;
  private final List<MetaColumn> metaColumns;
  private final SecureRandom random = new SecureRandom();

  /** What finalizing tells of a stream. */
  private sealed interface End {
    record Counted(long rows) implements End {}

    /** Google does not promise that a stream which is already finalized gives its count again. */
    record Uncounted() implements End {}

    record Gone() implements End {}
  }

  /** A stream's rows as one query saw them, at a time by Google's clock. */
  private record Look(long rows, Stored stored, Instant now) {}

  /** What a stream wrote. Its changes are counted only if the table records their kinds. */
  record Stored(Position last, Counts counts) {}

  Streams(Services services) {
    this.google = services.google();
    this.catalog = services.targets().catalog();
    this.metaColumns = services.settings().target().metaColumns();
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
   * Finalizes a stream, and reads what it wrote. The order matters: finalizing stops a request that
   * is still on its way from landing after the query.
   */
  Stored finish(Shape shape, Slot.OpenStream stream) {
    String purpose = "find the last row of " + shape.table();
    End end = google.retry().call(purpose, () -> end(stream));
    if (end.equals(new End.Counted(0))) {
      return new Stored(Position.START, new Counts());
    }
    List<Look> looks = new ArrayList<>();
    return google
        .retry()
        .call(
            purpose,
            () -> {
              Look look = look(shape, stream);
              Optional<String> doubt = doubt(end, stream, look, looks);
              looks.add(look);
              if (doubt.isEmpty()) {
                return look.stored;
              }
              if (look.now.isBefore(looks.get(0).now.plus(MAX_DELAY))) {
                throw new NotYet(doubt.get());
              }
              throw new Fault(
                  Fault.Kind.AUDIT_ROWS_MISSING,
                  ("Cannot tell where %s ends: %s. Rows were deleted or have expired, or the table"
                          + " was replaced. Restore them; or run trailbridge reset --table, after"
                          + " which a replay may repeat rows.")
                      .formatted(shape.table(), doubt.get()));
            });
  }

  private End end(Slot.OpenStream stream) {
    try {
      return unlessNotFound(() -> google.clients().write().finalizeWriteStream(stream.name()))
          .<End>map(reply -> new End.Counted(reply.getRowCount()))
          .orElseGet(End.Gone::new);
    } catch (RuntimeException e) {
      if (Appender.storageError(e) != StorageError.StorageErrorCode.STREAM_FINALIZED) {
        throw e;
      }
      return new End.Uncounted();
    }
  }

  /** Why the rows that show may not be all of a stream's. */
  private static Optional<String> doubt(
      End end, Slot.OpenStream stream, Look look, List<Look> earlier) {
    if (end instanceof End.Counted counted) {
      return counted.rows == look.rows
          ? Optional.empty()
          : Optional.of(
              "its last stream took " + counted.rows + " rows, but " + look.rows + " are there");
    }
    if (end instanceof End.Gone) {
      return look.now.isBefore(stream.created().plus(IDLE_LIFE))
          ? Optional.of("its last stream is unknown to BigQuery")
          : Optional.empty();
    }
    return earlier.stream().filter(before -> before.rows == look.rows).count() < STEADY_LOOKS
        ? Optional.of("the count of its last stream's rows has yet to hold steady")
        : Optional.empty();
  }

  private Look look(Shape shape, Slot.OpenStream stream) {
    FieldValueList found =
        google
            .jobs()
            .query("count the rows of " + shape.table(), shape.table(), countSql(shape, stream))
            .get(0);
    long rows = found.get("visible").getLongValue();
    return new Look(
        rows,
        new Stored(
            rows == 0 ? Position.START : Position.parse(found.get("latest").getStringValue()),
            counts(found)),
        CivilTime.instant(found.get("now").getLongValue()));
  }

  private static Counts counts(FieldValueList found) {
    Counts counts = new Counts();
    for (Operation.Kind kind : Operation.Kind.values()) {
      counts.add(Counts.Counter.of(kind), found.get(kind + "_rows").getLongValue());
    }
    long keyChanges = found.get("key_changes").getLongValue();
    counts.add(Counts.Counter.DELETES, -keyChanges);
    counts.add(Counts.Counter.INSERTS, -keyChanges);
    counts.add(Counts.Counter.UPDATES, keyChanges);
    return counts;
  }

  /** A key change is a delete, and an insert whose sequence is odd. */
  private String countsByKind(Shape shape) {
    String letter =
        shape.columns().stream()
            .filter(this::holdsKind)
            .map(column -> "t." + Sql.name(column.name()))
            .findFirst()
            .orElse("''");
    return Stream.of(Operation.Kind.values())
            .map(kind -> "COUNTIF(%s = '%s') AS %s_rows, ".formatted(letter, kind.letter(), kind))
            .collect(joining())
        + "COUNTIF(%s = 'I' AND MOD(CAST(SUBSTR(t.%s, -1) AS INT64), 2) = 1) AS key_changes"
            .formatted(letter, Sql.name(shape.nameOf(OwnColumn.SEQUENCE)));
  }

  private boolean holdsKind(Shape.Column column) {
    return !column.fromSource()
        && column.type() == ColumnType.STRING
        && metaColumns.stream()
            .anyMatch(meta ->
                meta.keyword() == MetaColumn.Keyword.OP_TYPE
                    && meta.name().equals(column.origin()));
  }

  private String countSql(Shape shape, Slot.OpenStream stream) {
    Layout layout = catalog.layout(shape.table());
    // Rows wait with no partition time at first. A year back covers every partition unit.
    String unit = layout.partitioning() instanceof TableOptions.ByTime time ? time.unit() : "";
    int days = unit.equals("YEAR") ? 367 : unit.equals("MONTH") ? 32 : 2;
    String since =
        Values.timestampText(CivilTime.micros(stream.created().minus(Duration.ofDays(days))));
    return """
    SELECT COUNT(*) AS visible, MAX(t.%s) AS latest, UNIX_MICROS(CURRENT_TIMESTAMP()) AS now, %s
        FROM %s AS t WHERE t.%s = %s AND %s\
    """
        .formatted(
            Sql.name(shape.nameOf(OwnColumn.SEQUENCE)),
            countsByKind(shape),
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
