package io.trailbridge.localbq;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The service's time: real time, plus the time that calls and jobs would have taken on BigQuery,
 * plus what tests add. It never runs backwards.
 */
public final class ModelClock implements InstantSource {
  private final AtomicLong aheadMillis = new AtomicLong();

  @Override
  public Instant instant() {
    return Instant.now().truncatedTo(ChronoUnit.MICROS).plusMillis(aheadMillis.get());
  }

  public void advance(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back by " + duration.negated());
    }
    aheadMillis.addAndGet(duration.toMillis());
  }
}
