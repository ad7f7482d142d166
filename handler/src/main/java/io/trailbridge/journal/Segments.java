package io.trailbridge.journal;

import io.trailbridge.change.Fault;
import io.trailbridge.state.PipelineFolder;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The journal's files, each named after the place where it starts. A commit never spans two. */
final class Segments {
  private static final String PREFIX = "journal-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "([0-7]\\p{XDigit}{15})");

  private final PipelineFolder folder;
  private final Supplier<String> recovery;

  Segments(PipelineFolder folder, Supplier<String> recovery) {
    this.folder = folder;
    this.recovery = recovery;
  }

  NavigableMap<Long, Path> list() {
    NavigableMap<Long, Path> found = new TreeMap<>();
    for (Path file : folder.list(PREFIX)) {
      Matcher name = NAME.matcher(file.getFileName().toString());
      if (name.matches()) {
        found.put(HexFormat.fromHexDigitsToLong(name.group(1)), file);
      }
    }
    return found;
  }

  Path path(long start) {
    return folder.path().resolve(PREFIX + HexFormat.of().toHexDigits(start));
  }

  /** Deletes the files that end at or before a place. */
  void deleteBefore(Cursor cursor) {
    NavigableMap<Long, Path> all = list();
    Long needed = all.floorKey(cursor.frame());
    if (needed != null) {
      all.headMap(needed).values().forEach(PipelineFolder::delete);
    }
  }

  Fault damaged(String problem) {
    return new Fault(
        Fault.Kind.JOURNAL_DAMAGED,
        "The journal in %s %s. The trail still has its changes. %s"
            .formatted(folder.path(), problem, recovery.get()));
  }

  Fault damagedAt(long segment, long offset) {
    return damaged("is damaged at byte %s of %s".formatted(offset, path(segment).getFileName()));
  }
}
