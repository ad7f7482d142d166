package io.trailbridge.journal;

/**
 * A place between two records of the journal.
 *
 * @param frame where the frame of the next record starts, counted over all segments
 * @param offset where that record starts in the frame's content
 */
public record Cursor(long frame, int offset) {
  public long bytesAfter(Cursor other) {
    return frame + offset - other.frame - other.offset;
  }

  public boolean isAfter(Cursor other) {
    return bytesAfter(other) > 0;
  }
}
