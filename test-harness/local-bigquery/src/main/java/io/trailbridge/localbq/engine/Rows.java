package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.QueryResult;
import io.trailbridge.localbq.model.Spelling;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.translate.Reading;
import io.trailbridge.localbq.translate.Wire;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's rows, held by DuckDB on a connection of their own and spelt as they are read. */
final class Rows implements QueryResult {
  private final List<Type.Member> columns;
  private final Connection connection;
  private final ResultSet result;

  Rows(Database database, Reading reading) {
    this.columns = reading.resultColumns();
    try {
      this.connection = database.reader();
      try {
        this.result = connection.createStatement().executeQuery(reading.asText());
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw Database.refusal(e);
    }
  }

  @Override
  public List<QueryResult.Column> columns() {
    return columns.stream()
        .map(column -> new QueryResult.Column(column.name(), column.type().toString()))
        .toList();
  }

  @Override
  public Iterator<List<@Nullable String>> iterator() {
    return Stream.generate(this::next)
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .iterator();
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw Database.refusal(e);
    }
  }

  private Optional<List<@Nullable String>> next() {
    try {
      if (!result.next()) {
        return Optional.empty();
      }
      List<@Nullable String> row = Database.row(result, columns.size());
      for (int i = 0; i < row.size(); i++) {
        Type type = columns.get(i).type();
        String text = row.get(i);
        row.set(i, text == null ? null : Spelling.plain(type, Wire.read(type, text)));
      }
      return Optional.of(row);
    } catch (SQLException e) {
      throw Database.refusal(e);
    }
  }
}
