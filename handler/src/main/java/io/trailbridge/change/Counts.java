package io.trailbridge.change;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A table's running totals. Not safe for threads: hand out sums, which are copies. */
public final class Counts {
  /** What is counted. */
  public enum Counter {
    INSERTS,
    UPDATES,
    DELETES,
    TRUNCATES,
    REJECTS,
    ALTERED_VALUES,
    BYTES_BILLED;

    public static Counter of(Operation.Kind kind) {
      return switch (kind) {
        case INSERT -> INSERTS;
        case UPDATE -> UPDATES;
        case DELETE -> DELETES;
        case TRUNCATE -> TRUNCATES;
      };
    }
  }

  private static final List<Counter> COUNTERS = List.of(Counter.values());

  private final long[] totals = new long[COUNTERS.size()];

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Counts of(Map<Counter, Long> totals) {
    Counts counts = new Counts();
    totals.forEach(counts::add);
    return counts;
  }

  @SuppressWarnings("EnumOrdinal") // An index in memory only.
  public void add(Counter counter, long amount) {
    totals[counter.ordinal()] += amount;
  }

  public long get(Counter counter) {
    return totals[COUNTERS.indexOf(counter)];
  }

  public Counts plus(Counts other) {
    Counts sum = new Counts();
    Arrays.setAll(sum.totals, i -> totals[i] + other.totals[i]);
    return sum;
  }

  @JsonValue
  public Map<Counter, Long> asMap() {
    Map<Counter, Long> map = new EnumMap<>(Counter.class);
    COUNTERS.forEach(counter -> map.put(counter, get(counter)));
    return map;
  }
}
