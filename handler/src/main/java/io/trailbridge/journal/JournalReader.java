package io.trailbridge.journal;

import static java.nio.file.StandardOpenOption.READ;

import io.trailbridge.change.BytesReader;
import io.trailbridge.change.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Goes through the committed records between two places, checking each frame. */
public final class JournalReader implements AutoCloseable {
  private final Segments segments;
  private final NavigableMap<Long, Path> files;
  private final Cursor limit;
  private final Frame frame = new Frame();
  private final BytesReader content = new BytesReader();
  private final Entry entry = new Entry();
  private @Nullable FileChannel file;
  private long segment = -1;

  // The place after the current record. An offset of 0 means that its frame is not yet read.
  private long frameStart;
  private int offset;

  JournalReader(Segments segments, Cursor from, Cursor to) {
    this.segments = segments;
    this.files = segments.list();
    this.limit = to;
    this.frameStart = from.frame();
    this.offset = from.offset();
  }

  /** Moves to the next record, if there is one. */
  public boolean next() {
    while (!content.hasMore() && limit.isAfter(cursor())) {
      readFrame();
    }
    if (!limit.isAfter(cursor())) {
      return false;
    }

    entry.read(content);
    moveTo(content.offset() - Frame.HEADER);
    return true;
  }

  /** The current record. Its offsets are into {@link #array}. */
  public Entry entry() {
    return entry;
  }

  public byte[] array() {
    return content.array();
  }

  /** The place after the current record. */
  public Cursor cursor() {
    return new Cursor(frameStart, offset);
  }

  @Override
  public void close() {
    try (FileChannel unused = file) {
      file = null;
    } catch (IOException e) {
      throw Fault.onDisk(segments.path(segment), e);
    }
  }

  private void readFrame() {
    Map.Entry<Long, Path> holder = files.floorEntry(frameStart);
    if (holder == null) {
      throw segments.damaged("lacks changes that are not yet merged: its files were deleted");
    }
    try {
      if (file == null || segment != holder.getKey()) {
        close();
        segment = holder.getKey();
        file = FileChannel.open(holder.getValue(), READ);
      }
      if (!frame.read(file, segment, frameStart - segment)) {
        throw segments.damagedAt(segment, frameStart - segment);
      }
    } catch (IOException e) {
      throw Fault.onDisk(holder.getValue(), e);
    }
    content.over(frame.bytes.array(), Frame.HEADER + offset, frame.bytes.size());
    moveTo(offset);
  }

  private void moveTo(int newOffset) {
    offset = newOffset;
    if (!content.hasMore()) {
      frameStart += frame.bytes.size();
      offset = 0;
    }
  }
}
