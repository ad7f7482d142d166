package io.trailbridge.replay.cli;

import java.io.Console;
import java.time.Duration;
import java.util.Optional;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error. It appears only on a terminal, and only if the work is long.
 */
final class Progress implements AutoCloseable {
  private static final Duration LONG_WORK = Duration.ofSeconds(2);

  private final String task;
  private final long start = System.nanoTime();
  private final boolean onTerminal =
      Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  private @Nullable ProgressBar bar;

  Progress(String task) {
    this.task = task;
  }

  void reach(long operations) {
    if (bar == null && onTerminal && System.nanoTime() - start > LONG_WORK.toNanos()) {
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(-1)
              .startsFrom(operations, Duration.ZERO)
              .setStyle(ProgressBarStyle.ASCII)
              .setUnit(" ops", 1)
              .setUpdateIntervalMillis(250)
              .showSpeed()
              .hideEta()
              .clearDisplayOnFinish()
              .build();
    }
    if (bar != null) {
      bar.stepTo(operations);
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
