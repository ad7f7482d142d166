package io.trailbridge.journal;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * Where a journal ends after a crash.
 *
 * <p>What follows the last whole commit was never acknowledged, and is discarded. The head file
 * tells that apart from a commit that was acknowledged and then damaged or cut off.
 *
 * @param segment the start of the last file
 * @param cutShort whether acknowledged commits may be missing from the end
 */
record Recovery(long segment, long end, boolean cutShort) {

  static Recovery scan(Segments segments, Cursor applied, Optional<Long> acknowledged)
      throws IOException {
    NavigableMap<Long, Path> files = segments.list();
    Long first = files.floorKey(applied.frame());
    if (first == null) {
      throw segments.damaged("lacks changes that are not yet merged: its files were deleted");
    }
    long segment = first;
    long end = applied.frame();
    long size = 0;
    for (Map.Entry<Long, Path> file : files.tailMap(first).entrySet()) {
      if (!file.getKey().equals(first) && (file.getKey() != end || segment + size != end)) {
        throw segments.damagedAt(segment, end - segment);
      }
      segment = file.getKey();
      size = Files.size(file.getValue());
      end = segment + lastCommitEnd(file.getValue(), segment, end - segment);
    }
    if (segment + size < end || applied.isAfter(new Cursor(end, 0))) {
      throw segments.damaged(
          "ends before the changes that are merged: it is stale, or was cut short");
    }
    boolean lost = acknowledged.orElse(0L) > end;
    if (lost && segment + size >= acknowledged.get()) {
      throw segments.damagedAt(segment, end - segment);
    }
    return new Recovery(segment, end, lost || (acknowledged.isEmpty() && segment + size > end));
  }

  private static long lastCommitEnd(Path path, long segment, long from) throws IOException {
    try (FileChannel file = FileChannel.open(path, READ)) {
      Frame frame = new Frame();
      long end = from;
      for (long at = from; frame.read(file, segment, at); ) {
        at += frame.bytes.size();
        end = frame.commits() ? at : end;
      }
      return end;
    }
  }
}
