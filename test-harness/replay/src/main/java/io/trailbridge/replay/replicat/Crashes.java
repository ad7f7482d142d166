package io.trailbridge.replay.replicat;

import static java.util.Objects.requireNonNull;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.Request;
import io.trailbridge.replay.replicat.CrashPlan.Moment;
import io.trailbridge.replay.replicat.CrashPlan.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Kills a handler that lives in this process and has no hooks for it.
 *
 * <p>From the moment of a crash until {@link #restart}, nothing that the handler does has effect:
 * BigQuery refuses it, the checkpoint stands still, and its journal is put back as it was.
 */
final class Crashes implements Interceptor {
  /** Unwinds the thread of a Replicat that is dead. */
  static final class Killed extends RuntimeException {}

  private final CrashPlan plan;
  private final Interceptor faults;
  private final Path journal;
  private final List<Step> history = new ArrayList<>();
  private @Nullable FolderCopy journalAtCrash;
  private long steps;

  Crashes(CrashPlan plan, Interceptor faults, Path journal) {
    this.plan = plan;
    this.faults = faults;
    this.journal = journal;
  }

  /** Stops Replicat's thread here, if the process has died or dies now. */
  synchronized void before(String callback) {
    if (isDead() || diesAt(Moment.BETWEEN_CALLBACKS, callback)) {
      throw new Killed();
    }
  }

  /** Does something that a dead process could not. */
  synchronized void ifAlive(Runnable action) {
    if (!isDead()) {
      action.run();
    }
  }

  @Override
  public Decision decide(Request request) {
    synchronized (this) {
      if (isDead() || diesAt(Moment.BEFORE_REQUEST, request.method())) {
        // A lasting refusal, so that the handler's threads give up at once.
        return new Decision.Fail(Failure.ACCESS_DENIED);
      }
      if (diesAt(Moment.AFTER_REQUEST, request.method())) {
        return Decision.LOSE_REPLY;
      }
    }
    return faults.decide(request);
  }

  synchronized boolean isDead() {
    return journalAtCrash != null;
  }

  /** Clears the way for the next process, once the dead one's handler has been destroyed. */
  synchronized void restart() {
    requireNonNull(journalAtCrash).moveBack();
    journalAtCrash = null;
    if (history.getLast().number() % 2 == 1) {
      tearJournal(new Random(steps));
    }
  }

  synchronized List<Step> history() {
    return List.copyOf(history);
  }

  synchronized long steps() {
    return steps;
  }

  private boolean diesAt(Moment moment, String name) {
    Step step = new Step(++steps, moment, name);
    if (plan.crashesAt(step)) {
      history.add(step);
      journalAtCrash = FolderCopy.of(journal);
    }
    return isDead();
  }

  /** Leaves some bytes at the journal's end, as a power cut does in the middle of a write. */
  private void tearJournal(Random random) {
    byte[] torn = new byte[random.nextInt(1, 200)];
    random.nextBytes(torn);
    try (Stream<Path> files = Files.exists(journal) ? Files.list(journal) : Stream.empty()) {
      Optional<Path> newest =
          files
              .filter(file -> file.getFileName().toString().startsWith("journal-"))
              .max(Comparator.naturalOrder());
      if (newest.isPresent()) {
        Files.write(newest.get(), torn, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
