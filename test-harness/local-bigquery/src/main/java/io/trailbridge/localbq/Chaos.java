package io.trailbridge.localbq;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** Seeded passing faults. A client that retries as Google advises gets through all of them. */
public final class Chaos implements Interceptor {
  private static final double DEFAULT_RATE = 0.08;
  private static final int MOST_IN_A_ROW = 2;

  private final SplittableRandom random;
  private final double rate;
  private final Deque<CompletableFuture<Boolean>> held = new ArrayDeque<>();
  private int inARow;
  private long injected;

  public Chaos(long seed) {
    this(seed, DEFAULT_RATE);
  }

  /** Disturbs about the given share of requests. */
  public Chaos(long seed, double rate) {
    this.random = new SplittableRandom(seed);
    this.rate = rate;
  }

  @Override
  public Decision decide(Request request) {
    CompletableFuture<Boolean> due;
    Decision decision;
    synchronized (this) {
      due = random.nextInt(4) == 0 ? held.poll() : null;
      boolean disturb = inARow < MOST_IN_A_ROW && random.nextDouble() < rate;
      inARow = disturb ? inARow + 1 : 0;
      decision = disturb ? fault(request) : Decision.PROCEED;
    }
    if (due != null) {
      due.complete(true);
    }
    return decision;
  }

  public synchronized long injected() {
    return injected;
  }

  private Decision fault(Request request) {
    injected++;
    boolean carriesData = request.startsJob() || request.method().equals("AppendRows");
    return switch (random.nextInt(carriesData ? 8 : 4)) {
      case 0 -> new Decision.Fail(Failure.UNAVAILABLE);
      case 1 -> new Decision.Fail(Failure.RATE_LIMIT);
      case 2, 4 -> Decision.LOSE_REPLY;
      case 3 -> new Decision.DelayReply(Duration.ofMillis(random.nextInt(30)));
      case 5 -> new Decision.FailJob(Failure.INTERNAL);
      case 6 -> new Decision.DelayJob(Duration.ofMillis(random.nextInt(30)));
      default -> {
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        held.add(release);
        yield new Decision.DeliverLate(release);
      }
    };
  }
}
