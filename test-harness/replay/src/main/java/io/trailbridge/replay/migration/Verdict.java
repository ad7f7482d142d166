package io.trailbridge.replay.migration;

import java.util.Locale;

/** What a comparison finds under one key. In a table without a key, the whole row is the key. */
public enum Verdict {
  EQUAL,
  /** The source has more copies than the mirror. */
  MISSING,
  /** The mirror has a row, or without a key more copies of it, that the source does not. */
  EXTRA,
  /** The mirror has the key more than once. */
  DOUBLED,
  /** The source has the key more than once, so it is no key or the extract overlaps itself. */
  DOUBLED_IN_SOURCE,
  DIFFERING;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
