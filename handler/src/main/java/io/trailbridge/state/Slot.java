package io.trailbridge.state;

import io.trailbridge.change.Counts;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import io.trailbridge.schema.Shape;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A kind of row in the state table, and the record that its JSON holds. */
public record Slot<T>(String kind, Class<T> type) {
  public static final Slot<Lease> LEASE = new Slot<>("lease", Lease.class);
  public static final Slot<Progress> PROGRESS = new Slot<>("progress", Progress.class);

  /** The first position that the pipeline ever saw. */
  public static final Slot<Position> ORIGIN = new Slot<>("origin", Position.class);

  public static final Slot<TableProgress> TABLE = new Slot<>("table", TableProgress.class);
  public static final Slot<Shape> SHAPE = new Slot<>("shape", Shape.class);
  public static final Slot<OpenStream> STREAM = new Slot<>("stream", OpenStream.class);
  public static final Slot<AppliedDdl> DDL = new Slot<>("ddl", AppliedDdl.class);
  public static final Slot<DroppedColumns> DROPPED = new Slot<>("dropped", DroppedColumns.class);

  /** Present while a mirror's history table is in step with it, and tells since when. */
  public static final Slot<Instant> HISTORY = new Slot<>("history", Instant.class);

  /** Where a mirror's last DDL came. Operations before that which it lacks were rolled back. */
  public static final Slot<Position> ALTERED = new Slot<>("altered", Position.class);

  /** The kinds that have a row for each table. */
  public static final List<Slot<?>> PER_TABLE =
      List.of(TABLE, SHAPE, STREAM, DDL, DROPPED, HISTORY, ALTERED);

  static Stream<Slot<?>> all() {
    return Stream.concat(Stream.of(LEASE, PROGRESS, ORIGIN), PER_TABLE.stream());
  }

  /**
   * How far all of a pipeline's tables are complete.
   *
   * @param journal the identity of the deployment whose journal the cursor points into
   * @param clock the last time given to a source transaction, in microseconds
   */
  public record Progress(Mark head, String journal, long frame, int offset, long clock) {
    public static final Progress START = new Progress(Mark.START, "", 0, 0, 0);
  }

  /**
   * How far one table is complete.
   *
   * @param time the source's commit time at the watermark
   */
  public record TableProgress(Position watermark, Instant time, Counts counts) {
    public static TableProgress start() {
      return new TableProgress(Position.START, Instant.EPOCH, new Counts());
    }

    /** With further changes, the last of which has this position and time. */
    public TableProgress advanced(Position last, Instant lastTime, Counts more) {
      return new TableProgress(
          Position.max(last, watermark),
          last.isAfter(watermark) ? lastTime : time,
          counts.plus(more));
    }

    /** With a later watermark, of which nothing else is known. */
    public TableProgress reaching(Position last) {
      return advanced(last, time, new Counts());
    }
  }

  /**
   * A write stream that may have rows past the table's watermark.
   *
   * @param tag what its rows have in {@code _stream}
   * @param created by Google's clock
   */
  public record OpenStream(String name, long tag, Instant created) {}

  /**
   * The DDL that a table has had since its last change.
   *
   * @param after the table's watermark when the statements came
   * @param dropped whether the source table is dropped
   */
  public record AppliedDdl(Position after, List<String> ids, boolean dropped) {}

  /**
   * The columns that a mirror keeps though its source has dropped them.
   *
   * @param spareNames by folded name, what each is renamed to if the source uses its name again
   */
  public record DroppedColumns(Map<String, String> spareNames) {}
}
