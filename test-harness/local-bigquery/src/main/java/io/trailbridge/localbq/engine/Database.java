package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.translate.JavaCalls;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The one DuckDB connection and the one lock of the service. All state is read and changed under
 * the lock, and what memory holds of it is undone whenever DuckDB rolls back.
 */
public final class Database implements AutoCloseable {
  private final DuckDBConnection connection;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final Deque<Runnable> undo = new ArrayDeque<>();
  private boolean inTransaction;

  /** Opens a database file, or one in memory for an empty name. Big work spills to the folder. */
  Database(String file, Path spill) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("allow_community_extensions", "false");
    settings.setProperty("temp_directory", spill.toString());
    settings.setProperty("wal_autocheckpoint", "64MiB");
    // With it, DuckDB 2.0 crashes on some MERGEs whose source has an outer join.
    settings.setProperty("disabled_optimizers", "statistics_propagation");
    try {
      connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + file, settings);
      JavaCalls.register(connection);
    } catch (SQLException e) {
      throw ServiceException.invalid(
          "Cannot open the local BigQuery's data " + file + ": " + e.getMessage());
    }
    execute("SET max_expression_depth = 10000; SET enable_external_access = false");
  }

  public <T> T locked(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /** Does all of the work or none. Inside another transaction, it is part of that one. */
  public <T> T transaction(Supplier<T> work) {
    return locked(() -> inTransaction ? work.get() : run(work, "COMMIT"));
  }

  public void atomically(Runnable work) {
    Boolean _ = transaction(supplier(work));
  }

  /** Does some work in a transaction of its own, and then undoes it. */
  void tentatively(Runnable work) {
    Boolean _ = locked(() -> run(supplier(work), "ROLLBACK"));
  }

  void onRollback(Runnable action) {
    if (!inTransaction) {
      throw new IllegalStateException("State can change only in a transaction");
    }
    undo.push(action);
  }

  void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  /** Runs DML, and returns how many rows it changed. */
  long update(String sql) {
    try (Statement statement = connection.createStatement()) {
      return statement.executeLargeUpdate(sql);
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  /** Every row of a query, as text. */
  List<List<@Nullable String>> rows(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        rows.add(row(result, width));
      }
      return rows;
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  /** The one row of a query of integers, with 0 for NULL. */
  long[] numbers(String sql) {
    return rows(sql).getFirst().stream()
        .mapToLong(text -> text == null ? 0 : Long.parseLong(text))
        .toArray();
  }

  long number(String sql) {
    return numbers(sql)[0];
  }

  DuckDBAppender appender(String table) throws SQLException {
    return connection.createAppender(table);
  }

  /** Adds one row of text to a table, far sooner than INSERT does. */
  void appendRow(String table, @Nullable String... values) {
    try (DuckDBAppender appender = appender(table)) {
      appender.beginRow();
      for (String value : values) {
        appender.append(value);
      }
      appender.endRow().flush();
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  /** Another connection, which sees what is committed and needs no lock. */
  Connection reader() throws SQLException {
    return connection.duplicate();
  }

  static List<@Nullable String> row(ResultSet result, int width) throws SQLException {
    List<@Nullable String> row = new ArrayList<>(width);
    for (int i = 1; i <= width; i++) {
      row.add(result.getString(i));
    }
    return row;
  }

  /** An error in a user's data is BigQuery's too. Any other shows a limit of this service. */
  static ServiceException refusal(SQLException e) {
    String error = String.valueOf(e.getMessage());
    String summary = error.lines().findFirst().orElse("");
    ServiceException refusal =
        JavaCalls.raised(error)
            .or(() ->
                Optional.of("Scalar subquery produced more than one element")
                    .filter(_ -> error.contains("More than one row")))
            .or(() ->
                Optional.of(summary)
                    .filter(s -> s.matches("(Invalid Input|Out of Range|Conversion) Error.*")))
            .map(ServiceException::invalidQuery)
            .orElseGet(() ->
                summary.matches("(Binder|Parser|Catalog|Not implemented) Error.*")
                    ? ServiceException.unsupported("this statement. DuckDB says: " + summary)
                    : ServiceException.defect(summary));
    refusal.initCause(e);
    return refusal;
  }

  @Override
  public void close() {
    lock.lock();
    try {
      connection.close();
    } catch (SQLException e) {
      throw refusal(e);
    } finally {
      lock.unlock();
    }
  }

  private <T> T run(Supplier<T> work, String ending) {
    execute("BEGIN");
    inTransaction = true;
    boolean open = true;
    try {
      T result = work.get();
      // A COMMIT that fails has rolled back already.
      open = false;
      execute(ending);
      if (ending.equals("COMMIT")) {
        undo.clear();
      }
      return result;
    } finally {
      inTransaction = false;
      while (!undo.isEmpty()) {
        undo.pop().run();
      }
      if (open) {
        execute("ROLLBACK");
      }
    }
  }

  private static Supplier<Boolean> supplier(Runnable work) {
    return () -> {
      work.run();
      return true;
    };
  }
}
