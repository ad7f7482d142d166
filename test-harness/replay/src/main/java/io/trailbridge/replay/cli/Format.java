package io.trailbridge.replay.cli;

import io.trailbridge.localbq.QueryResult.Column;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** The ways to print rows. Each streams, so a result may be larger than memory. */
enum Format {
  TABLE,
  JSONL,
  CSV;

  private static final Set<String> NUMBERS = Set.of("INT64", "NUMERIC", "BIGNUMERIC", "FLOAT64");
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[-=+@]");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  /** A table's columns are as wide as this many of its first rows need. */
  private static final int MEASURED_ROWS = 1000;

  void print(List<Column> columns, Iterable<List<@Nullable String>> rows, PrintWriter out) {
    switch (this) {
      case TABLE -> printTable(columns, rows.iterator(), out);
      case JSONL -> printJson(columns, rows, out);
      case CSV -> printCsv(columns, rows, out);
    }
  }

  private static void printTable(
      List<Column> columns, Iterator<List<@Nullable String>> rows, PrintWriter out) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(column -> visible(column.name())).toList());
    while (lines.size() <= MEASURED_ROWS && rows.hasNext()) {
      lines.add(visible(rows.next()));
    }
    int[] widths =
        IntStream.range(0, columns.size())
            .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).max().orElse(0))
            .toArray();
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    lines.forEach(line -> out.write(aligned(columns, widths, line)));
    while (rows.hasNext()) {
      out.write(aligned(columns, widths, visible(rows.next())));
    }
  }

  private static String aligned(List<Column> columns, int[] widths, List<String> values) {
    StringJoiner line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(values.get(i))));
      line.add(isNumber(columns.get(i)) ? padding + values.get(i) : values.get(i) + padding);
    }
    return line.toString().stripTrailing() + "\n";
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  private static List<String> visible(List<@Nullable String> row) {
    return row.stream().map(value -> value == null ? "NULL" : visible(value)).toList();
  }

  /** Escapes what a terminal would act on. */
  private static String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(match ->
            match.group().equals("\n")
                ? "\\\\n"
                : "\\\\x%02x".formatted((int) match.group().charAt(0)));
  }

  private static void printJson(
      List<Column> columns, Iterable<List<@Nullable String>> rows, PrintWriter out) {
    JsonFactory factory =
        JsonFactory.builder()
            .rootValueSeparator("")
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();
    try (JsonGenerator json = factory.createGenerator(ObjectWriteContext.empty(), out)) {
      for (List<@Nullable String> row : rows) {
        json.writeStartObject();
        for (int i = 0; i < columns.size(); i++) {
          json.writeStringProperty(columns.get(i).name(), row.get(i));
        }
        json.writeEndObject().writeRaw('\n');
      }
    }
  }

  private static void printCsv(
      List<Column> columns, Iterable<List<@Nullable String>> rows, PrintWriter out) {
    out.write(csvLine(columns.stream().map(column -> inert(column.name())).toArray()));
    for (List<@Nullable String> row : rows) {
      out.write(
          csvLine(
              IntStream.range(0, columns.size())
                  .mapToObj(i -> csvValue(columns.get(i), row.get(i)))
                  .toArray()));
    }
  }

  private static String csvValue(Column column, @Nullable String value) {
    return value == null ? "" : isNumber(column) ? value : inert(value);
  }

  private static String csvLine(Object[] values) {
    return CSVFormat.RFC4180.format(values) + "\n";
  }

  /** A leading apostrophe keeps a spreadsheet from running text as a formula. */
  private static String inert(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  private static boolean isNumber(Column column) {
    return NUMBERS.contains(column.type());
  }
}
