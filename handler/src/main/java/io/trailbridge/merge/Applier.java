package io.trailbridge.merge;

import io.trailbridge.bigquery.Retry;
import io.trailbridge.bigquery.Workers;
import io.trailbridge.config.MergeSettings;
import io.trailbridge.journal.Cursor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The background thread that merges the journal, and the decision when. It merges whole source
 * transactions only, and after a lasting fault it does nothing more.
 */
final class Applier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.merge");

  /**
   * Replicat delivers the rest of a split transaction at once. If nothing comes for this long, the
   * transaction had ended with an operation that is not mapped.
   */
  static final Duration SILENCE = Duration.ofMinutes(1);

  private final MergeSettings settings;
  private final long silenceNanos;
  private final BinaryOperator<Cursor> merge;
  private final Consumer<RuntimeException> onFailure;
  private final Thread thread = Workers.daemon("merge", this::run);

  // In the journal's order: merged, to be merged now, whole transactions, committed.
  private Cursor applied;
  private Cursor due;
  private Cursor whole;
  private Cursor committed;

  private long oldestCommitAt;
  private long idleSince;
  private boolean replicatBusy = true;
  private boolean closed;
  private @Nullable RuntimeException failure;

  /**
   * The second argument merges a batch from one place towards another, and tells how far it got.
   */
  Applier(
      MergeSettings settings,
      Duration silence,
      BinaryOperator<Cursor> merge,
      Cursor applied,
      Consumer<RuntimeException> onFailure) {
    this.settings = settings;
    this.silenceNanos = silence.toNanos();
    this.merge = merge;
    this.onFailure = onFailure;
    this.applied = applied;
    this.due = applied;
    this.whole = applied;
    this.committed = applied;
  }

  void start() {
    thread.start();
  }

  /** Time that Replicat spends on a replay, or held up in a callback, is not silence. */
  synchronized void replicatIsBusy() {
    replicatBusy = true;
  }

  synchronized void replicatIsIdle() {
    replicatBusy = false;
    idleSince = System.nanoTime();
  }

  synchronized void committed(Cursor wholeEnd, Cursor end) {
    boolean wasIdle = !whole.isAfter(due);
    oldestCommitAt = wasIdle ? System.nanoTime() : oldestCommitAt;
    whole = wholeEnd.isAfter(whole) ? wholeEnd : whole;
    committed = end;
    // The thread is left asleep for the usual commit, which changes nothing about when it is due.
    if (wasIdle || isBatchFull()) {
      notifyAll();
    }
  }

  synchronized long backlog() {
    return committed.bytesAfter(applied);
  }

  /** Whether Replicat must wait for a merge. One transaction may overfill the journal. */
  synchronized boolean isJournalFull() {
    return backlog() >= settings.maxJournalBytes() && whole.isAfter(applied);
  }

  synchronized void awaitRoom() {
    due = whole;
    awaitMerge(this::isJournalFull);
  }

  synchronized void mergeWholeTransactions() {
    due = whole;
    awaitMerge(() -> due.isAfter(applied));
  }

  /** For when DDL has shown that the last source transaction is over. */
  synchronized void mergeAllCommitted() {
    whole = committed;
    mergeWholeTransactions();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void awaitMerge(BooleanSupplier pending) {
    notifyAll();
    try {
      while (failure == null && pending.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Retry.interrupted("merge the journal", e);
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void run() {
    try {
      while (true) {
        Cursor to = awaitWork();
        advance(merge.apply(applied(), to));
      }
    } catch (InterruptedException e) {
      LOG.debug("Merging has stopped");
    } catch (RuntimeException e) {
      fail(e);
    } catch (Error e) {
      fail(new IllegalStateException("Merging failed with " + e, e));
    }
  }

  private synchronized Cursor awaitWork() throws InterruptedException {
    // A library may have swallowed the interrupt.
    while (closed || !due.isAfter(applied)) {
      if (closed) {
        throw new InterruptedException();
      }
      long now = System.nanoTime();
      boolean unfinished = committed.isAfter(whole);
      long untilSilent = idleSince + silenceNanos - now;
      long untilDue = oldestCommitAt + settings.interval().toNanos() - now;
      if (unfinished && !replicatBusy && untilSilent <= 0) {
        whole = committed;
      } else if (whole.isAfter(applied) && (untilDue <= 0 || isBatchFull())) {
        due = whole;
      } else {
        TimeUnit.NANOSECONDS.timedWait(
            this, whole.isAfter(applied) ? Math.min(untilDue, silenceNanos) : silenceNanos);
      }
    }
    return due;
  }

  private boolean isBatchFull() {
    return whole.bytesAfter(due) >= settings.maxBatchBytes();
  }

  private synchronized Cursor applied() {
    return applied;
  }

  private synchronized void advance(Cursor to) {
    applied = to;
    notifyAll();
  }

  private synchronized void fail(RuntimeException fault) {
    if (!closed) {
      failure = fault;
      onFailure.accept(fault);
      notifyAll();
    }
  }
}
