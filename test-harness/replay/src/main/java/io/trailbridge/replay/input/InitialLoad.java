package io.trailbridge.replay.input;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.TrailEvent.Commit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An extract as GoldenGate delivers an initial load: inserts without positions, in batches. */
public final class InitialLoad implements Input {
  private static final int BATCH_ROWS = 5000;

  private final Extract extract;
  private final Commit commit;
  private Extract.@Nullable Row delivered;

  public InitialLoad(Extract extract, Commit commit) {
    this.extract = extract;
    this.commit = commit;
  }

  /** The file and line of the row that was delivered last. */
  public Optional<String> place() {
    return Optional.ofNullable(delivered).map(Extract.Row::place);
  }

  @Override
  @MustBeClosed
  public Stream<TrailEvent> events() {
    return Cursor.stream(new Inserts());
  }

  /** Reads one row ahead, to know the last. */
  private final class Inserts implements Cursor<TrailEvent> {
    private final Cursor<Extract.Row> rows = extract.rows();
    private Extract.@Nullable Row ahead;
    private long count;

    @Override
    public @Nullable TrailEvent next() {
      Extract.Row row = count == 0 ? rows.next() : ahead;
      if (row == null) {
        return null;
      }
      ahead = rows.next();
      delivered = row;
      boolean last = ++count % BATCH_ROWS == 0 || ahead == null;
      return new TrailEvent.RowChange(
          extract.table(),
          TrailEvent.Kind.INSERT,
          TrailPosition.UNSET,
          commit,
          last,
          List.of(),
          row.cells(),
          Map.of());
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
