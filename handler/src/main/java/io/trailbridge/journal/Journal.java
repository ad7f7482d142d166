package io.trailbridge.journal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Mark;
import io.trailbridge.state.Head;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Appends records, and makes them durable with one sync per commit. A large transaction goes to the
 * file as it comes, but counts only once a frame marks its commit.
 *
 * <p>One thread writes. Another may read and delete what is committed.
 */
public final class Journal implements AutoCloseable {
  private static final int FRAME_BYTES = 256 << 10;
  private static final long SEGMENT_BYTES = 32 << 20;

  private final PipelineFolder folder;
  private final Segments segments;
  private final Shapes shapes;
  private final Frame frame = new Frame();
  private final boolean cutShort;
  private FileChannel file;
  private long segment;
  private long committed;
  private long written;

  // After the last END: among what is written, and among what is committed.
  private Cursor whole;
  private Cursor committedWhole;

  private Journal(PipelineFolder folder, Segments segments, Recovery found, Cursor applied)
      throws IOException {
    this.folder = folder;
    this.segments = segments;
    this.shapes = new Shapes(folder, segments);
    this.cutShort = found.cutShort();
    this.segment = found.segment();
    this.committed = found.end();
    this.whole = applied;
    this.committedWhole = applied;
    this.file = PipelineFolder.open(segments.path(segment), CREATE, WRITE);
    folder.sync();
    if (folder.readHead().isEmpty()) {
      // Once the tail is discarded, only this will tell a later start that the end may be missing.
      folder.writeHead(new Head(Mark.START, cutShort ? Long.MAX_VALUE : committed));
    }
    discardUncommitted();
  }

  /**
   * Opens the journal, and discards a torn tail.
   *
   * @param applied the end of what is merged
   * @param recovery the commands that a message about damage should give
   */
  public static Journal open(PipelineFolder folder, Cursor applied, Supplier<String> recovery) {
    Segments segments = new Segments(folder, recovery);
    Optional<Long> acknowledged = folder.readHead().map(Head::journalEnd);
    boolean neverWritten =
        segments.list().isEmpty() && acknowledged.isEmpty() && applied.equals(new Cursor(0, 0));
    try {
      Recovery found =
          neverWritten ? new Recovery(0, 0, false) : Recovery.scan(segments, applied, acknowledged);
      return new Journal(folder, segments, found, applied);
    } catch (IOException e) {
      throw Fault.onDisk(folder.path(), e);
    }
  }

  /** Whether commits that were acknowledged may be missing from the end. */
  public boolean wasCutShort() {
    return cutShort;
  }

  public Shapes shapes() {
    return shapes;
  }

  /** The end of what is committed. */
  public Cursor end() {
    return new Cursor(committed, 0);
  }

  /** The end of the last whole source transaction that this object has committed. */
  public Cursor wholeEnd() {
    return committedWhole;
  }

  /** The buffer to add one record to. */
  public Bytes nextRecord() {
    if (frame.contentSize() >= FRAME_BYTES) {
      write(frame.sealAsPart(written));
    }
    return frame.bytes;
  }

  public void beginSourceTransaction(Entry.Transaction transaction) {
    transaction.writeTo(nextRecord());
  }

  public void endSourceTransaction() {
    nextRecord().writeByte(Entry.END);
    whole = new Cursor(written, frame.contentSize());
  }

  public void commit() {
    if (frame.contentSize() == 0 && written == committed) {
      return;
    }
    write(frame.sealAsCommit(written));
    try {
      file.force(false);
    } catch (IOException e) {
      throw Fault.onDisk(segments.path(segment), e);
    }
    committed = written;
    committedWhole = whole;
    if (committed - segment >= SEGMENT_BYTES) {
      startSegment();
    }
  }

  public void rollback() {
    frame.clear();
    whole = committedWhole;
    if (written != committed) {
      try {
        discardUncommitted();
      } catch (IOException e) {
        throw Fault.onDisk(segments.path(segment), e);
      }
    }
  }

  /** Goes on in a new file, so that the present one can be deleted once it is merged. */
  public void startSegment() {
    if (committed == segment) {
      return;
    }
    try (FileChannel full = file) {
      file = PipelineFolder.open(segments.path(committed), CREATE, WRITE);
      segment = committed;
      folder.sync();
    } catch (IOException e) {
      throw Fault.onDisk(segments.path(committed), e);
    }
  }

  /** Reads committed records. */
  public JournalReader read(Cursor from, Cursor to) {
    return new JournalReader(segments, from, to);
  }

  public void deleteBefore(Cursor applied) {
    segments.deleteBefore(applied);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw Fault.onDisk(segments.path(segment), e);
    }
  }

  private void write(ByteBuffer sealed) {
    long start = written;
    written += sealed.remaining();
    if (whole.equals(new Cursor(start, frame.contentSize()))) {
      whole = new Cursor(written, 0);
    }
    try {
      PipelineFolder.writeFully(file, sealed, start - segment);
    } catch (IOException e) {
      throw Fault.onDisk(segments.path(segment), e);
    }
    frame.clear();
  }

  /** Synced, or after a power cut an old frame could pass for a part of the next commit. */
  private void discardUncommitted() throws IOException {
    file.truncate(committed - segment).force(false);
    written = committed;
  }
}
