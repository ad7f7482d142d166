package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Decimals;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Partitioning;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Layout.Route;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * Adds rows that come from outside SQL. A row has a value, or null, for each field of its table.
 */
public final class RowStore {
  private final Database database;
  private final Billing billing;
  private final ModelClock clock;

  RowStore(Database database, Billing billing, ModelClock clock) {
    this.database = database;
    this.billing = billing;
    this.clock = clock;
  }

  /** Holds a row to the modes and parameters of its fields, rounding it in place. */
  public static void fit(List<Field> fields, @Nullable Object[] row) {
    for (int i = 0; i < row.length; i++) {
      Field field = fields.get(i);
      Object value = row[i];
      if (value instanceof Object[] record) {
        fit(field.fields(), record);
      } else if (value != null) {
        row[i] = field.fit(value);
      } else if (field.isRequired()) {
        throw ServiceException.invalid("Missing required field: " + field.name());
      }
    }
  }

  /** Refuses a streamed row whose partition is too far from today. */
  public static void checkStreamable(Table table, @Nullable Object[] row, LocalDate today) {
    if (table.partitioning() instanceof Partitioning.ByTime(Field column, String _, long _)
        && column != null) {
      Object value = row[Field.indexOf(table.fields(), column.name())];
      LocalDate date = value == null ? today : (LocalDate) Casts.cast(value, Kind.DATE);
      if (date.isBefore(today.minusYears(10)) || date.isAfter(today.plusYears(1))) {
        throw ServiceException.invalid(
            "Value for field "
                + column.name()
                + " is outside the allowed bounds. You can only stream to date range within 10"
                + " years in the past and 1 year in the future.");
      }
    }
  }

  /** Stores rows that fit, and returns how many. It must be called in a transaction. */
  public long add(Table table, Iterator<@Nullable Object[]> rows, Route route) {
    List<Field> fields = table.fields();
    long arrived = Temporals.micros(clock.instant());
    long firstLink =
        table.records().isEmpty()
            ? 0
            : database.number("SELECT max(" + Layout.LINK + ") + 1 FROM " + Layout.table(table));
    long count = 0;
    long bytes = 0;
    try (Appenders appenders = new Appenders(table)) {
      while (rows.hasNext()) {
        @Nullable Object[] row = rows.next();
        long link = firstLink + count++;
        appenders.main.beginRow().appendEpochMicros(arrived).append(route.code()).append(link);
        for (int i = 0; i < row.length; i++) {
          Field field = fields.get(i);
          if (field.kind() != Kind.STRUCT) {
            bytes += append(appenders.main, field, row[i]);
          } else if (row[i] != null) {
            DuckDBAppender side = appenders.side(field);
            bytes += append(side.beginRow().append(link), field, row[i]);
            side.endRow();
          }
        }
        appenders.main.endRow();
      }
      appenders.flush();
    } catch (SQLException e) {
      throw Database.refusal(e);
    }
    billing.grew(table, bytes);
    return count;
  }

  /** Appends a value, and returns an upper bound on its billed size. */
  private static long append(DuckDBAppender out, Field field, @Nullable Object value)
      throws SQLException {
    long bytes = Layout.fixedSize(field.kind());
    switch (value) {
      case null -> out.appendNull();
      case Long number -> out.append(number.longValue());
      case String text -> {
        out.append(text);
        bytes += 2 + 3L * text.length();
      }
      case BigDecimal number when field.kind() == Kind.NUMERIC ->
          out.append(number.setScale(9, RoundingMode.UNNECESSARY));
      case BigDecimal number -> out.append(Decimals.toSortable(number));
      case LocalDateTime civil ->
          out.appendEpochMicros(Temporals.micros(civil.toInstant(ZoneOffset.UTC)));
      case Instant instant -> out.appendEpochMicros(Temporals.micros(instant));
      case Boolean flag -> out.append(flag.booleanValue());
      case Double number -> out.append(number.doubleValue());
      case LocalDate date -> out.appendEpochDays((int) date.toEpochDay());
      case LocalTime time -> out.appendDayMicros(time.toNanoOfDay() / 1000);
      case byte[] data -> {
        out.append(data);
        bytes += 2L + data.length;
      }
      case Object[] record -> {
        out.beginStruct();
        for (int i = 0; i < record.length; i++) {
          bytes += append(out, field.fields().get(i), record[i]);
        }
        out.endStruct();
      }
      default ->
          throw ServiceException.unsupported(
              "writing to the column " + field.name() + " of type " + field.type());
    }
    return bytes;
  }

  /** The appenders of a table. One for a side table is opened when it is first needed. */
  private final class Appenders implements AutoCloseable {
    private final Table table;
    private final DuckDBAppender main;
    private final Map<Integer, DuckDBAppender> all = new HashMap<>();

    Appenders(Table table) throws SQLException {
      this.table = table;
      this.main = database.appender(Layout.table(table));
      all.put(-1, main);
    }

    DuckDBAppender side(Field record) throws SQLException {
      DuckDBAppender side = all.get(record.slot());
      if (side == null) {
        side = database.appender(Layout.sideTable(table, record));
        all.put(record.slot(), side);
      }
      return side;
    }

    /** Closing flushes too, but hides errors. */
    void flush() throws SQLException {
      for (DuckDBAppender appender : all.values()) {
        appender.flush();
      }
    }

    @Override
    public void close() throws SQLException {
      for (DuckDBAppender appender : all.values()) {
        appender.close();
      }
    }
  }
}
