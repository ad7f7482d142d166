package io.trailbridge.replay.scenario;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares rows as multisets. */
final class RowDifference {
  private static final int SHOWN_ROWS = 5;

  private RowDifference() {}

  /** What the found rows lack and have in excess, or empty if nothing. */
  static Optional<String> between(
      List<List<@Nullable Object>> expected, List<List<@Nullable Object>> found) {
    Multiset<List<@Nullable Object>> wanted = HashMultiset.create(expected);
    Multiset<List<@Nullable Object>> present = HashMultiset.create(found);
    return wanted.equals(present)
        ? Optional.empty()
        : Optional.of(
            "lacks "
                + some(Multisets.difference(wanted, present))
                + " and has extra "
                + some(Multisets.difference(present, wanted)));
  }

  /** A number in a form that is equal for equal values. */
  static Object number(String text) {
    try {
      return new Decimal(new BigDecimal(text).stripTrailingZeros());
    } catch (NumberFormatException _) {
      return text;
    }
  }

  private record Decimal(BigDecimal value) {
    @Override
    public String toString() {
      return value.toPlainString();
    }
  }

  private static String some(Multiset<?> rows) {
    return rows.stream().limit(SHOWN_ROWS).toList()
        + (rows.size() > SHOWN_ROWS ? " (" + rows.size() + " in all)" : "");
  }
}
