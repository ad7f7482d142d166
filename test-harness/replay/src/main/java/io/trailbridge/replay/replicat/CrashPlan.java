package io.trailbridge.replay.replicat;

import java.util.SplittableRandom;

/** Chooses the moments at which Replicat's process dies. It is asked by one thread at a time. */
@FunctionalInterface
public interface CrashPlan {
  CrashPlan NEVER = _ -> false;

  /**
   * A moment at which the process can die.
   *
   * @param number counts the steps of a replay from 1, through restarts
   * @param name the callback, {@code checkpoint}, {@code exit}, or Google's name for the request
   */
  record Step(long number, Moment moment, String name) {
    @Override
    public String toString() {
      return switch (moment) {
        case BETWEEN_CALLBACKS -> "before " + name;
        case BEFORE_REQUEST -> "as " + name + " was sent";
        case AFTER_REQUEST -> "before the reply to " + name;
      };
    }
  }

  /** Where a step falls. */
  enum Moment {
    BETWEEN_CALLBACKS,
    BEFORE_REQUEST,
    /** The service has applied the request, and the handler never learns of it. */
    AFTER_REQUEST
  }

  boolean crashesAt(Step step);

  /** One crash, at the step with this number. */
  static CrashPlan atStep(long number) {
    return step -> step.number() == number;
  }

  /** One to three crashes, spread over an input of any length. */
  static CrashPlan seeded(long seed) {
    return new CrashPlan() {
      private final SplittableRandom random = new SplittableRandom(seed);
      private int crashes;

      @Override
      public boolean crashesAt(Step step) {
        long odds =
            step.moment() == Moment.BETWEEN_CALLBACKS
                ? 30 + 2 * step.number()
                : 50 + step.number() / 100;
        boolean due =
            step.name().equals("exit") ? crashes == 0 : crashes < 3 && random.nextLong(odds) == 0;
        crashes += due ? 1 : 0;
        return due;
      }
    };
  }
}
