package io.trailbridge.localbq;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;

/**
 * The service's time: real time plus what tests add. Quotas are judged on a second time, the pace,
 * which is later still by what the calls and jobs so far would have taken on BigQuery. So a client
 * is not throttled merely because this service answers faster. Neither time runs backwards.
 */
public final class ModelClock implements InstantSource {
  private Duration ahead = Duration.ZERO;
  private Instant latest = Instant.EPOCH;
  private Instant busyUntil = Instant.EPOCH;
  private boolean instantCalls;

  /** A different microsecond at each reading. */
  @Override
  public synchronized Instant instant() {
    Instant now = Instant.now().plus(ahead).truncatedTo(ChronoUnit.MICROS);
    latest = now.isAfter(latest) ? now : latest.plus(1, ChronoUnit.MICROS);
    return latest;
  }

  public synchronized void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back by " + duration.negated());
    }
    ahead = ahead.plus(duration);
  }

  /** How far tests have advanced the clock. */
  public synchronized Duration ahead() {
    return ahead;
  }

  /**
   * From now on calls and jobs take no modelled time, so that a burst of them meets rate limits.
   */
  public synchronized void assumeInstantCalls() {
    instantCalls = true;
  }

  /** The time on which quotas are judged. */
  public synchronized Instant pace() {
    Instant now = instant();
    return now.isAfter(busyUntil) ? now : busyUntil;
  }

  /** Moves the pace by the time that something takes on BigQuery. */
  public synchronized void spend(Duration duration) {
    if (!instantCalls) {
      busyUntil = pace().plus(duration);
    }
  }
}
