package io.trailbridge.replay.cli;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Shows the handler's log while a command runs, and keeps the libraries' logs out of it. */
final class Logging extends Handler implements AutoCloseable {
  private static final Logger HANDLER_LOG = Logger.getLogger("oracle.goldengate.trailbridge");

  private final PrintWriter err;

  private Logging(PrintWriter err, Level least) {
    this.err = err;
    LogManager.getLogManager().reset();
    HANDLER_LOG.setLevel(least);
    HANDLER_LOG.addHandler(this);
  }

  static Logging verbose(PrintWriter err) {
    return new Logging(err, Level.INFO);
  }

  static Logging warnings(PrintWriter err) {
    Logging logging = new Logging(err, Level.WARNING);
    // What the handler logs as an error it also throws, and the command reports that.
    logging.setFilter(entry -> !entry.getLevel().equals(Level.SEVERE));
    return logging;
  }

  @Override
  public void publish(LogRecord entry) {
    if (isLoggable(entry)) {
      err.println(
          entry.getLevel().getName().toLowerCase(Locale.ROOT)
              + ": "
              + new SimpleFormatter().formatMessage(entry));
    }
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    HANDLER_LOG.removeHandler(this);
  }
}
