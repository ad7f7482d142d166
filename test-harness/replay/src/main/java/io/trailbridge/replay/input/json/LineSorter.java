package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.Cursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** A merge sort on disk. Every line that was added is in {@code unsorted} or in one sorted run. */
final class LineSorter {
  private static final int RUN_CHARACTERS = 8 << 20;
  private static final int RUNS_MERGED_AT_ONCE = 64;

  private record Head(String line, Cursor<String> rest) {}

  private final Deque<Lines> runs = new ArrayDeque<>();
  private final List<String> unsorted = new ArrayList<>();
  private long characters;

  void add(String line) {
    unsorted.add(line);
    characters += line.length();
    if (characters > RUN_CHARACTERS) {
      endRun();
    }
  }

  /** Ends the sort. */
  Cursor<String> sorted() {
    endRun();
    while (runs.size() > RUNS_MERGED_AT_ONCE) {
      runs.add(Lines.of(mergeOldestRuns()));
    }
    return mergeOldestRuns();
  }

  private void endRun() {
    unsorted.sort(Comparator.naturalOrder());
    Iterator<String> lines = unsorted.iterator();
    runs.add(Lines.of(Cursor.of(() -> lines.hasNext() ? lines.next() : null, unsorted::clear)));
    characters = 0;
  }

  private Cursor<String> mergeOldestRuns() {
    List<Lines> merging =
        Stream.generate(runs::remove).limit(Math.min(runs.size(), RUNS_MERGED_AT_ONCE)).toList();
    List<Cursor<String>> open = merging.stream().map(Lines::read).toList();
    PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::line));
    open.forEach(run -> advance(run, heads));
    return Cursor.of(
        () -> {
          Head least = heads.poll();
          if (least == null) {
            return null;
          }
          advance(least.rest(), heads);
          return least.line();
        },
        () -> {
          open.forEach(Cursor::close);
          merging.forEach(Lines::delete);
        });
  }

  private static void advance(Cursor<String> run, PriorityQueue<Head> heads) {
    String line = run.next();
    if (line != null) {
      heads.add(new Head(line, run));
    }
  }
}
