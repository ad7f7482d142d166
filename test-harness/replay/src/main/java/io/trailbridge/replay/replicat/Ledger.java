package io.trailbridge.replay.replicat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Ddl;
import io.trailbridge.replay.input.TrailEvent.Rollback;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a pipeline was given at each position. The handler drops whatever comes at a
 * position that it has passed, which is right for one trail, but would silently lose a second input
 * that starts at the same positions.
 *
 * <p>The file is a mark, then an entry for each event read. Only entries up to the mark count, and
 * the mark moves before the handler commits: a kill can make the ledger too strict, never too lax.
 */
final class Ledger implements AutoCloseable {
  private static final int MARK_BYTES = 2 * Long.BYTES;
  private static final int ENTRY_BYTES = MARK_BYTES + Integer.BYTES;

  /** Offsets are doubled, so that DDL can take the odd one after the change before it. */
  private record Entry(TrailPosition place, int digest) {}

  private final String refusal;
  private final FileChannel file;
  private final DataInputStream earlier;
  private final DataOutputStream appended;
  private final long written;
  private TrailPosition mark = TrailPosition.UNSET;
  private @Nullable Entry expected;
  private long kept;
  private boolean appending;
  private @Nullable TrailPosition previous;
  private TrailPosition lastWhole = TrailPosition.UNSET;

  /** Opens the ledger for one pass through an input. The refusal says what to do about another. */
  Ledger(Path path, String refusal) {
    this.refusal = refusal;
    try {
      Files.createDirectories(requireNonNull(path.getParent()));
      file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      earlier = new DataInputStream(new BufferedInputStream(Files.newInputStream(path)));
      appended = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      written = (file.size() - MARK_BYTES) / ENTRY_BYTES;
      if (written > 0) {
        mark = new TrailPosition(earlier.readLong(), earlier.readLong());
        expected = readEntry();
      }
    } catch (IOException e) {
      throw new InputException(path.toString(), "cannot be written: " + e, e);
    }
  }

  /** The input, with each event checked against the ledger, or added to it, as it is read. */
  Input watch(Input input) {
    return new Input() {
      @Override
      @MustBeClosed
      public Stream<TrailEvent> events() {
        return input.events().map(Ledger.this::see);
      }
    };
  }

  void committing(TrailPosition position) {
    moveMark(place(position));
  }

  /** The whole input has been applied, with any DDL after its last change. */
  void finished() {
    moveMark(new TrailPosition(lastWhole.seqno(), lastWhole.rba() + 1));
  }

  private TrailEvent see(TrailEvent event) {
    try {
      switch (event) {
        case RowChange change when change.position().rba() >= 0 -> {
          TrailPosition place = place(change.position());
          while (previous == null && expected != null && expected.place().compareTo(place) < 0) {
            pass();
          }
          see(
              new Entry(place, digest(change)),
              () -> "position " + change.position() + ", table " + change.table().name());
          previous = place;
          lastWhole = change.last() ? place : lastWhole;
        }
        // Creating a table changes nothing until its rows come, so it may still be corrected.
        case Ddl ddl when previous != null && !ddl.text().regionMatches(true, 0, "CREATE", 0, 6) ->
            see(
                new Entry(
                    new TrailPosition(previous.seqno(), previous.rba() + 1),
                    ddl.text().replaceAll("\\s+", " ").hashCode()),
                () -> "DDL on " + ddl.object());
        case RowChange _, Ddl _, Rollback _ -> {}
      }
      return event;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void see(Entry entry, Supplier<String> where) throws IOException {

    if (expected != null) {
      if (!expected.equals(entry)) {
        throw new InputException(where.get(), refusal);
      }
      pass();
      return;
    }
    if (!appending) {
      appending = true;
      file.truncate(MARK_BYTES + kept * ENTRY_BYTES).position(MARK_BYTES + kept * ENTRY_BYTES);
      writeMark();
    }
    appended.writeLong(entry.place().seqno());
    appended.writeLong(entry.place().rba());
    appended.writeInt(entry.digest());
  }

  private void pass() throws IOException {
    kept++;
    expected = readEntry();
  }

  private @Nullable Entry readEntry() throws IOException {
    if (kept == written) {
      return null;
    }
    Entry entry =
        new Entry(new TrailPosition(earlier.readLong(), earlier.readLong()), earlier.readInt());
    return entry.place().compareTo(mark) <= 0 ? entry : null;
  }

  private void moveMark(TrailPosition place) {
    if (appending && place.compareTo(mark) > 0) {
      mark = place;
      try {
        appended.flush();
        writeMark();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void writeMark() throws IOException {
    file.write(ByteBuffer.allocate(MARK_BYTES).putLong(mark.seqno()).putLong(mark.rba()).flip(), 0);
  }

  private static TrailPosition place(TrailPosition position) {
    return new TrailPosition(position.seqno(), position.rba() * 2);
  }

  private static int digest(RowChange change) {
    CRC32C digest = new CRC32C();
    digest.update(
        (change.table().name() + " " + change.kind() + " " + change.commit().xid())
            .getBytes(UTF_8));
    for (List<Cell> image : List.of(change.before(), change.after())) {
      for (int i = 0; i < image.size(); i++) {
        Cell cell = image.get(i);
        if (cell != Cell.Empty.ABSENT) {
          digest.update(change.table().columns().get(i).name().getBytes(UTF_8));
          switch (cell) {
            case Cell.Text(String text) -> digest.update(('=' + text + '\0').getBytes(UTF_8));
            case Cell.Binary(ByteBuffer bytes) -> digest.update(bytes.duplicate());
            case Cell.Empty _ -> digest.update(0);
          }
        }
      }
      digest.update('>');
    }
    return (int) digest.getValue();
  }

  @Override
  public void close() {
    try (file;
        earlier) {
      // Entries past the mark do not count, so those still buffered need not be written.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
