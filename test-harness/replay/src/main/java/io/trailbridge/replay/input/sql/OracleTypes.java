package io.trailbridge.replay.input.sql;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.TableDefinition;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.h2.api.Interval;
import org.h2.schema.Domain;
import org.h2.table.Column;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * H2's columns and values as GoldenGate presents Oracle's. A type that H2 lacks is a domain whose
 * name holds what H2 cannot.
 */
final class OracleTypes {
  private static final int FIXED_TEXT = 0;
  private static final int VARYING_TEXT = 64;
  private static final int INT32 = 132;
  private static final int INT64 = 134;
  private static final int FLOAT32 = 142;
  private static final int FLOAT64 = 143;
  private static final int DATETIME = 192;

  private static final int PLAIN = 0;
  private static final int FLOATING = 2;
  private static final int FIXED_PRECISION = 3;
  private static final int BINARY = 4;

  private static final int VARCHAR2 = 1;
  private static final int NUMBER = 2;
  private static final int DATE = 12;
  private static final int RAW = 23;
  private static final int CHAR = 96;
  private static final int BINARY_FLOAT = 100;
  private static final int BINARY_DOUBLE = 101;
  private static final int CLOB = 112;
  private static final int BLOB = 113;
  private static final int TIMESTAMP = 187;
  private static final int ZONED_TIMESTAMP = 188;
  private static final int YEAR_TO_MONTH = 189;
  private static final int DAY_TO_SECOND = 190;
  private static final int LOCAL_TIMESTAMP = 232;
  private static final int BOOLEAN = 252;

  private static final Pattern DOMAIN =
      Pattern.compile("PUBLIC\\.\"(?:local time (\\d)|number (\\d+) (-?\\d+))\"");
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd:HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter NANOS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd:HH:mm:ss.SSSSSSSSS", Locale.ROOT);
  private static final DateTimeFormatter ZONED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd:HH:mm:ss.SSSSSSSSS xxx", Locale.ROOT);

  private OracleTypes() {}

  static String localTimeDomain(String precision) {
    return "PUBLIC.\"local time " + precision + "\"";
  }

  /** H2 has no negative scale, and refuses zero where the scale leaves no whole digit. */
  static String number(int precision, int scale) {
    return scale >= 0 && scale < precision
        ? "NUMBER(" + precision + "," + scale + ")"
        : "PUBLIC.\"number " + precision + " " + scale + "\"";
  }

  /** The statements that create the domains which this SQL uses. */
  static List<String> domainsFor(String sql) {
    return DOMAIN
        .matcher(sql)
        .results()
        .map(domain -> "CREATE DOMAIN IF NOT EXISTS " + domain.group() + " AS " + base(domain))
        .toList();
  }

  private static String base(MatchResult domain) {
    if (domain.group(1) != null) {
      return "TIMESTAMP(" + domain.group(1) + ") WITH TIME ZONE";
    }
    int precision = Integer.parseInt(domain.group(2));
    int scale = Integer.parseInt(domain.group(3));
    return scale < 0
        ? "NUMERIC(" + (precision - scale) + ") CHECK (MOD(VALUE, 1E" + -scale + ") = 0)"
        : "NUMERIC("
            + (scale + 1)
            + ","
            + scale
            + ") CHECK (ABS(VALUE) < 1E"
            + (precision - scale)
            + ")";
  }

  /** The column's definition, as no part of a key. */
  static ColumnDefinition define(Column column) throws SQLException {
    String name = column.getName();
    TypeInfo type = column.getType();
    Domain domain = column.getDomain();
    long length = type.getPrecision();
    return switch (type.getValueType()) {
      case Value.NUMERIC, Value.BIGINT, Value.INTEGER, Value.SMALLINT, Value.TINYINT -> {
        String[] declared = domain == null ? null : domain.getName().split(" ", -1);
        long digits = declared == null ? type.getDecimalPrecision() : Long.parseLong(declared[1]);
        int scale = declared == null ? type.getScale() : Integer.parseInt(declared[2]);
        int storage = digits <= 18 && scale >= 0 && scale <= 18 ? INT64 : VARYING_TEXT;
        yield new ColumnDefinition(name, storage, FIXED_PRECISION, NUMBER, digits, scale, false);
      }
      case Value.DECFLOAT -> column(name, VARYING_TEXT, FLOATING, NUMBER, 50);
      case Value.REAL -> column(name, FLOAT32, PLAIN, BINARY_FLOAT, 4);
      case Value.DOUBLE -> column(name, FLOAT64, PLAIN, BINARY_DOUBLE, 8);
      case Value.BOOLEAN -> column(name, INT32, PLAIN, BOOLEAN, 1);
      case Value.TIMESTAMP ->
          type.getScale() == 0
              ? column(name, DATETIME, PLAIN, DATE, 19)
              : column(name, DATETIME, PLAIN, TIMESTAMP, 29);
      case Value.TIMESTAMP_TZ ->
          domain == null
              ? column(name, DATETIME, PLAIN, ZONED_TIMESTAMP, 36)
              : column(name, DATETIME, PLAIN, LOCAL_TIMESTAMP, 29);
      case Value.CHAR -> column(name, FIXED_TEXT, PLAIN, CHAR, length);
      case Value.VARCHAR -> column(name, VARYING_TEXT, PLAIN, VARCHAR2, length);
      case Value.CLOB -> column(name, VARYING_TEXT, PLAIN, CLOB, 4000);
      case Value.VARBINARY -> column(name, VARYING_TEXT, BINARY, RAW, length);
      case Value.BLOB -> column(name, VARYING_TEXT, BINARY, BLOB, 4000);
      case Value.INTERVAL_YEAR_TO_MONTH -> column(name, VARYING_TEXT, PLAIN, YEAR_TO_MONTH, 13);
      case Value.INTERVAL_DAY_TO_SECOND -> column(name, VARYING_TEXT, PLAIN, DAY_TO_SECOND, 29);
      default ->
          throw new SQLException(
              "column " + name + " is " + type + ", which is not an Oracle type");
    };
  }

  private static ColumnDefinition column(
      String name, int type, int subType, int nativeType, long length) {
    return new ColumnDefinition(name, type, subType, nativeType, length, 0, false);
  }

  static List<Cell> image(TableDefinition table, @Nullable Object @Nullable [] row)
      throws SQLException {
    if (row == null) {
      return List.of();
    }
    Cell[] cells = new Cell[row.length];
    for (int i = 0; i < row.length; i++) {
      cells[i] = cell(table.columns().get(i).nativeType(), row[i]);
    }
    return List.of(cells);
  }

  private static Cell cell(int nativeType, @Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> Cell.Empty.NULL;
      case byte[] bytes -> new Cell.Binary(ByteBuffer.wrap(bytes));
      case Blob blob ->
          new Cell.Binary(ByteBuffer.wrap(blob.getBytes(1, Math.toIntExact(blob.length()))));
      case Clob clob -> new Cell.Text(clob.getSubString(1, Math.toIntExact(clob.length())));
      case BigDecimal number -> new Cell.Text(number.toPlainString());
      case Boolean flag -> new Cell.Text(flag ? "1" : "0");
      case LocalDateTime time -> new Cell.Text((nativeType == DATE ? SECONDS : NANOS).format(time));
      case OffsetDateTime time when nativeType == LOCAL_TIMESTAMP ->
          new Cell.Text(NANOS.format(time.withOffsetSameInstant(ZoneOffset.UTC)));
      case OffsetDateTime time -> new Cell.Text(ZONED.format(time));
      case Interval interval -> new Cell.Text(text(interval));
      default -> new Cell.Text(value.toString());
    };
  }

  private static String text(Interval interval) {
    String leading =
        String.format(
            Locale.ROOT, "%s%02d", interval.isNegative() ? "-" : "+", interval.getLeading());
    if (interval.getQualifier().isYearMonth()) {
      return leading + String.format(Locale.ROOT, "-%02d", interval.getRemaining());
    }
    LocalTime time = LocalTime.ofNanoOfDay(interval.getRemaining());
    String fraction = interval.getRemaining() % 1000 == 0 ? "SSSSSS" : "SSSSSSSSS";
    return leading + DateTimeFormatter.ofPattern(" HH:mm:ss." + fraction, Locale.ROOT).format(time);
  }
}
