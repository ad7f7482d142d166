package io.trailbridge.replay.input.jdbc;

import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.DateTexts;
import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table, from one query and so from one moment.
 *
 * @param url may hold a password, so no message repeats it
 * @param login the driver's {@code user} and {@code password}, if the URL lacks them
 * @param scn the moment, for Oracle's flashback query
 */
public record JdbcExtract(String url, Properties login, TableDefinition table, OptionalLong scn)
    implements Extract {
  private static final int FETCH_ROWS = 2000;

  /** The query, which names every column so that their order in the database does not matter. */
  public String query() {
    QualifiedName name = table.name();
    return "SELECT %s FROM %s%s"
        .formatted(
            table.columns().stream().map(column -> quoted(column.name())).collect(joining(", ")),
            (name.schema().isEmpty() ? "" : quoted(name.schema()) + ".") + quoted(name.table()),
            scn.isPresent() ? " AS OF SCN " + scn.getAsLong() : "");
  }

  @Override
  public Cursor<Row> rows() {
    Connection connection = attempt(() -> DriverManager.getConnection(url, login));
    Runnable close =
        () -> {
          try {
            connection.close();
          } catch (SQLException e) {
            throw fault(e);
          }
        };
    try {
      Statement statement = connection.createStatement();
      statement.setFetchSize(FETCH_ROWS);
      ResultSet result = statement.executeQuery(query());
      String source = table.name() + ", row";
      AtomicLong number = new AtomicLong();
      return Cursor.of(
          () ->
              attempt(() ->
                  result.next() ? new Row(source, number.incrementAndGet(), cells(result)) : null),
          close);
    } catch (SQLException e) {
      close.run();
      throw fault(e);
    }
  }

  private List<Cell> cells(ResultSet result) throws SQLException {
    List<Cell> cells = new ArrayList<>(table.columns().size());
    for (ColumnDefinition column : table.columns()) {
      cells.add(
          switch (value(result, cells.size() + 1, column)) {
            case null -> Cell.Empty.NULL;
            case byte[] bytes -> new Cell.Binary(ByteBuffer.wrap(bytes));
            case BigDecimal number -> new Cell.Text(number.toPlainString());
            case LocalDateTime time -> new Cell.Text(DateTexts.local(time));
            case OffsetDateTime time ->
                new Cell.Text(
                    DateTexts.local(time.toLocalDateTime()) + DateTexts.offset(time.getOffset()));
            case Object other -> new Cell.Text(other.toString());
          });
    }
    return cells;
  }

  private static @Nullable Object value(ResultSet result, int index, ColumnDefinition column)
      throws SQLException {
    return switch (column.family()) {
      case TEXT -> result.getString(index);
      case BINARY -> result.getBytes(index);
      case NUMBER -> result.getBigDecimal(index);
      case BOOLEAN -> result.getObject(index, Boolean.class);
      // The driver's own Float or Double prints the digits that GoldenGate would.
      case FLOAT -> result.getObject(index);
      case DATE ->
          column.zoned()
              ? result.getObject(index, OffsetDateTime.class)
              : result.getObject(index, LocalDateTime.class);
    };
  }

  private interface Call<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private <T extends @Nullable Object> T attempt(Call<T> call) {
    try {
      return call.run();
    } catch (SQLException e) {
      throw fault(e);
    }
  }

  private InputException fault(SQLException e) {
    return new InputException(
        table.name() + " over JDBC", String.valueOf(e.getMessage()).replace(url, "the URL"));
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  @Override
  public String toString() {
    return query();
  }
}
