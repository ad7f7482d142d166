package io.trailbridge.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a misspelt word was meant to be. */
final class Spelling {
  private Spelling() {}

  /** The nearest candidate that is at most {@code edits} away, ignoring case. */
  static Optional<String> nearest(String word, Collection<String> candidates, int edits) {
    return candidates.stream()
        .filter(candidate -> Math.abs(candidate.length() - word.length()) <= edits)
        .filter(candidate -> distance(word, candidate) <= edits)
        .min(Comparator.comparingInt(candidate -> distance(word, candidate)));
  }

  /** A question to append to a message, or nothing if no candidate is near. */
  static String suggestion(String word, Collection<String> candidates) {
    String lower = word.toLowerCase(Locale.ROOT);
    return nearest(word, candidates, Math.max(2, word.length() / 4))
        .or(() ->
            candidates.stream()
                .filter(c -> lower.length() > 3 && c.toLowerCase(Locale.ROOT).contains(lower))
                .findFirst())
        .map(candidate -> " Did you mean " + candidate + "?")
        .orElse("");
  }

  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
