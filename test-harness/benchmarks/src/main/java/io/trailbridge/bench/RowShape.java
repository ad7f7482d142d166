package io.trailbridge.bench;

import com.google.cloud.bigquery.StandardSQLTypeName;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables measured. Each ends with an audit log's three meta columns. */
enum RowShape {
  NARROW(20_000, 2, 2, 0, 0, 0),
  TYPICAL(10_000, 5, 4, 5, 2, 1),
  WIDE(1_000, 48, 46, 69, 23, 11);

  static final String META_TEMPLATE = "${optype},${position},${timestamp}";

  /** One column. Text is a code, a name or a note, and a decimal has 2 or 6 places, by turns. */
  record Column(String name, StandardSQLTypeName type, int turn) {
    int scale() {
      return type != StandardSQLTypeName.NUMERIC ? 0 : turn % 2 == 0 ? 2 : 6;
    }
  }

  final int distinctRows;
  private final int integers;
  private final int decimals;
  private final int texts;
  private final int dateTimes;
  private final int timestamps;

  RowShape(int distinctRows, int integers, int decimals, int texts, int dateTimes, int timestamps) {
    this.distinctRows = distinctRows;
    this.integers = integers;
    this.decimals = decimals;
    this.texts = texts;
    this.dateTimes = dateTimes;
    this.timestamps = timestamps;
  }

  /** The first is the key. */
  List<Column> sourceColumns() {
    return Stream.of(
            columns("I", StandardSQLTypeName.INT64, integers),
            columns("N", StandardSQLTypeName.NUMERIC, decimals),
            columns("S", StandardSQLTypeName.STRING, texts),
            columns("D", StandardSQLTypeName.DATETIME, dateTimes),
            columns("T", StandardSQLTypeName.TIMESTAMP, timestamps))
        .flatMap(List::stream)
        .toList();
  }

  List<Column> allColumns() {
    return Stream.concat(
            sourceColumns().stream(),
            Stream.of(
                new Column("optype", StandardSQLTypeName.STRING, 0),
                new Column("position", StandardSQLTypeName.STRING, 0),
                new Column("timestamp", StandardSQLTypeName.TIMESTAMP, 0)))
        .toList();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static List<Column> columns(String prefix, StandardSQLTypeName type, int count) {
    return IntStream.range(0, count)
        .mapToObj(turn -> new Column(prefix + turn, type, turn))
        .toList();
  }
}
