package io.trailbridge.bigquery;

import com.google.api.gax.rpc.ApiException;
import com.google.cloud.BaseServiceException;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.grpc.StatusRuntimeException;
import io.trailbridge.change.Fault;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Retries passing faults for as long as they last, and turns Google's refusals into faults. */
public final class Retry {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.retry");

  /** The first few retries are ordinary, as when a new column is not yet visible. */
  private static final int QUIET_ATTEMPTS = 3;

  private static final FailsafeExecutor<Object> UNTIL_IT_PASSES =
      Failsafe.with(
          RetryPolicy.builder()
              .handleIf(Passing::test)
              .withMaxRetries(-1)
              .withBackoff(Duration.ofMillis(50), Duration.ofMinutes(1))
              .withJitter(0.2)
              .build());

  private final Map<Object, String> awaited = new ConcurrentHashMap<>();
  private volatile @Nullable Duration patience;

  /**
   * Calls until it succeeds.
   *
   * @param purpose completes "Waiting to" and "Cannot"
   */
  public <T> T call(String purpose, Supplier<T> call) {
    Object token = new Object();
    try {
      return UNTIL_IT_PASSES.get(attempt -> {
        try {
          return call.get();
        } catch (RuntimeException e) {
          if (Passing.test(e)) {
            await(token, purpose, e, attempt.getAttemptCount(), attempt.getElapsedTime());
          }
          throw e;
        }
      });
    } catch (BaseServiceException
        | ApiException
        | StatusRuntimeException
        | UncheckedIOException e) {
      throw new Fault(
          Fault.Kind.GOOGLE_REFUSED,
          "Cannot %s: %s (Mend that and start Replicat again; nothing is lost.)"
              .formatted(purpose, e.getMessage()),
          e);
    } catch (FailsafeException e) {
      throw interrupted(purpose, e);
    } finally {
      awaited.remove(token);
    }
  }

  public void run(String purpose, Runnable call) {
    Boolean unused =
        call(
            purpose,
            () -> {
              call.run();
              return true;
            });
  }

  /** Shows in the log and the status what a wait that is no retry is for. */
  public void awaiting(String what, Runnable wait) {
    Object token = new Object();
    LOG.warn("Waiting to {}", what);
    awaited.put(token, what);
    try {
      wait.run();
    } finally {
      awaited.remove(token);
    }
  }

  /** From now on, ends any call that has been failing for this long. For a Replicat that stops. */
  public void giveUpAfter(Duration limit) {
    patience = limit;
  }

  /** What is being retried now, and why. */
  public List<String> awaited() {
    return List.copyOf(awaited.values());
  }

  public static Fault interrupted(String purpose, Exception cause) {
    Thread.currentThread().interrupt();
    return new Fault(Fault.Kind.GAVE_UP, "Interrupted while waiting to " + purpose + ".", cause);
  }

  private void await(
      Object token, String purpose, RuntimeException fault, int failures, Duration waited) {
    Duration limit = patience;
    if (limit != null && waited.compareTo(limit) >= 0) {
      throw new Fault(
          Fault.Kind.GAVE_UP,
          "Stopped waiting to %s: %s (The next start goes on from here; nothing is lost.)"
              .formatted(purpose, fault.getMessage()),
          fault);
    }
    String what = purpose + ": " + fault.getMessage();
    awaited.put(token, what);
    if (failures < QUIET_ATTEMPTS) {
      LOG.info("Waiting to {}", what);
    } else {
      LOG.warn("Waiting for {} s to {}", waited.toSeconds(), what);
    }
  }
}
