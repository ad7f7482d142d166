package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.LoggedStatement;
import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.Usage;
import io.trailbridge.localbq.model.TableId;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts what clients use, and holds them to each {@link Quota} over a sliding window. */
public final class Meter {
  private static final int STATEMENTS_KEPT = 10_000;
  private static final long CHARACTERS_KEPT = 16 << 20;
  private static final int SWEEP_EVERY = 10_000;

  private record Key(Quota quota, String subject) {}

  private record Use(Instant time, long amount) {}

  /** Its total is the sum of its uses. */
  private static final class Window {
    private final Deque<Use> uses = new ArrayDeque<>();
    private long total;

    long totalSince(Instant start) {
      while (!uses.isEmpty() && !uses.getFirst().time.isAfter(start)) {
        total -= uses.removeFirst().amount;
      }
      return total;
    }
  }

  private final ModelClock clock;
  private final Map<Key, Window> windows = new HashMap<>();
  private final Map<Quota, Long> totals = new EnumMap<>(Quota.class);
  private final Map<String, Long> billed = new TreeMap<>();
  private final Map<String, Long> calls = new TreeMap<>();
  private final Deque<LoggedStatement> statements = new ArrayDeque<>();
  private long characters;
  private long counted;
  private long queryJobs;
  private long bytesAppended;
  private int connections;
  private long refusals;

  Meter(ModelClock clock) {
    this.clock = clock;
  }

  /** Uses a quota once, or refuses. */
  public synchronized void take(Quota quota, Object subject) {
    check(quota, subject);
    count(quota, subject, 1);
  }

  synchronized void check(Quota quota, Object subject) {
    if (window(quota, subject).totalSince(clock.pace().minus(quota.window())) >= quota.limit()) {
      refusals++;
      if (quota.isRate()) {
        // The client is taken to back off for long enough, however short its real pause.
        clock.spend(quota.window());
      }
      throw quota.exceeded();
    }
  }

  /** Uses up a quota without being stopped by it. */
  synchronized void count(Quota quota, Object subject, long amount) {
    Instant now = clock.pace();
    Window window = window(quota, subject);
    window.uses.add(new Use(now, amount));
    window.total += amount;
    totals.merge(quota, amount, Long::sum);
    if (++counted % SWEEP_EVERY == 0) {
      windows
          .entrySet()
          .removeIf(e -> e.getValue().totalSince(now.minus(e.getKey().quota.window())) == 0);
    }
  }

  public synchronized void call(String method) {
    calls.merge(method, 1L, Long::sum);
  }

  public synchronized void appended(long bytes) {
    bytesAppended += bytes;
  }

  public synchronized void connections(int change) {
    connections += change;
  }

  synchronized void queryJob() {
    queryJobs++;
  }

  synchronized void log(LoggedStatement statement, Map<TableId, Long> bill) {
    bill.forEach((table, bytes) -> billed.merge(table.toString(), bytes, Long::sum));
    statements.add(statement);
    characters += statement.sql().length();
    while (statements.size() > STATEMENTS_KEPT || characters > CHARACTERS_KEPT) {
      characters -= statements.removeFirst().sql().length();
    }
  }

  public synchronized List<LoggedStatement> statements() {
    return List.copyOf(statements);
  }

  public synchronized Usage usage() {
    return new Usage(
        billed.values().stream().mapToLong(Long::longValue).sum(),
        new TreeMap<>(billed),
        queryJobs,
        totals.getOrDefault(Quota.LOADS, 0L),
        totals.getOrDefault(Quota.STREAMS, 0L),
        bytesAppended,
        connections,
        new TreeMap<>(calls),
        refusals);
  }

  private Window window(Quota quota, Object subject) {
    return windows.computeIfAbsent(new Key(quota, subject.toString()), _ -> new Window());
  }
}
