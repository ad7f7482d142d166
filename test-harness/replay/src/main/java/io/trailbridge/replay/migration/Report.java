package io.trailbridge.replay.migration;

import io.trailbridge.change.TableRef;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a mirror compares with its source.
 *
 * @param counts keys by verdict; without a key, the rows that are missing or extra
 * @param differingColumns for each column that differs, under how many keys
 * @param examples the first few keys of each verdict but {@link Verdict#EQUAL}
 */
public record Report(
    TableRef mirror,
    long sourceRows,
    long mirrorRows,
    Map<Verdict, Long> counts,
    Map<String, Long> differingColumns,
    List<String> keyColumns,
    List<Example> examples) {

  /** One key that does not agree, and the columns that differ under it. */
  public record Example(
      Verdict verdict,
      List<@Nullable String> key,
      long inSource,
      long inMirror,
      List<String> columns) {}

  public long count(Verdict verdict) {
    return counts.getOrDefault(verdict, 0L);
  }

  public boolean agrees() {
    return counts.keySet().stream().allMatch(Verdict.EQUAL::equals);
  }
}
