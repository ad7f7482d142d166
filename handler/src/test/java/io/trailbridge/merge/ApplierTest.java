package io.trailbridge.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.config.MergeSettings;
import io.trailbridge.journal.Cursor;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** When the applier merges. A millisecond counts as silence here. */
@Timeout(60)
class ApplierTest {
  private static final Cursor WHOLE = new Cursor(100, 0);
  private static final Cursor HALF = new Cursor(150, 0);

  private final BlockingQueue<Cursor> merges = new LinkedBlockingQueue<>();
  private final AtomicReference<Thread> thread = new AtomicReference<>();
  private final Applier applier =
      new Applier(
          new MergeSettings(Duration.ZERO, 1000, 1000, null),
          Duration.ofMillis(1),
          (from, to) -> {
            thread.set(Thread.currentThread());
            merges.add(to);
            return to;
          },
          new Cursor(0, 0),
          fault -> {});

  @AfterEach
  void close() {
    applier.close();
  }

  @Test
  void anUnfinishedTransactionWaitsWhileReplicatIsBusyAndIsMergedOnceItIsSilent()
      throws InterruptedException {
    applier.start();
    applier.replicatIsBusy();
    applier.committed(WHOLE, HALF);
    assertThat(merges.take()).isEqualTo(WHOLE);
    awaitSeveralLooks();
    assertThat(merges).isEmpty();

    applier.replicatIsIdle();
    assertThat(merges.take()).isEqualTo(HALF);
    awaitSeveralLooks();
    assertThat(merges).isEmpty();
  }

  /** Each wait of the thread follows a look at what is due. */
  private void awaitSeveralLooks() {
    long until = waits() + 5;
    while (waits() < until) {
      Thread.onSpinWait();
    }
  }

  @SuppressWarnings("deprecation") // Its successor is not in Java 17.
  private long waits() {
    return ManagementFactory.getThreadMXBean().getThreadInfo(thread.get().getId()).getWaitedCount();
  }
}
