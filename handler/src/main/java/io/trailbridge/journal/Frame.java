package io.trailbridge.journal;

import io.trailbridge.change.Bytes;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/**
 * The journal's unit of writing and checking: a checksum, a length, a flag that marks a commit, and
 * whole records. The checksum covers all that follows it, and the frame's place in the journal, so
 * that a sound frame in the wrong place counts as damage.
 */
final class Frame {
  static final int HEADER = 9;

  /** Above the largest change, so that a damaged length cannot exhaust the heap. */
  private static final int MAX_CONTENT = 64 << 20;

  private static final int LENGTH = 4;
  private static final int FLAG = 8;

  final Bytes bytes = new Bytes(1 << 12);

  Frame() {
    clear();
  }

  void clear() {
    bytes.resize(HEADER);
  }

  int contentSize() {
    return bytes.size() - HEADER;
  }

  boolean commits() {
    return bytes.array()[FLAG] != 0;
  }

  ByteBuffer sealAsPart(long place) {
    return seal(0, place);
  }

  ByteBuffer sealAsCommit(long place) {
    return seal(1, place);
  }

  /** Reads the frame at an offset, and tells whether a whole and sound one is there. */
  boolean read(FileChannel file, long segment, long offset) throws IOException {
    clear();
    if (!PipelineFolder.readFully(file, bytes.asBuffer(), offset)) {
      return false;
    }
    int length = bytes.asBuffer().getInt(LENGTH);
    if (length < 0 || length > Math.min(MAX_CONTENT, file.size() - offset - HEADER)) {
      return false;
    }
    bytes.resize(HEADER + length);
    return PipelineFolder.readFully(file, bytes.asBuffer().position(HEADER), offset + HEADER)
        && bytes.asBuffer().getInt(0) == checksum(segment + offset);
  }

  private ByteBuffer seal(int flag, long place) {
    return bytes
        .asBuffer()
        .putInt(LENGTH, contentSize())
        .put(FLAG, (byte) flag)
        .putInt(0, checksum(place));
  }

  private int checksum(long place) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), LENGTH, bytes.size() - LENGTH);
    return (int) crc.getValue() ^ Long.hashCode(place);
  }
}
