package io.trailbridge.replay.input.csv;

import static java.util.Objects.requireNonNull;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Extract.Row;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.TableDefinition;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one file, without what a spool puts around them. {@code line} is where the record
 * read last begins, and {@code rows} counts the rows since the last "rows selected".
 */
final class CsvRows implements Cursor<Row> {
  /** Stands for bytes that are not in the character set, so that their own line can be named. */
  private static final char UNDECODABLE = '\uFFFF';

  private static final Pattern FOOTER =
      Pattern.compile("(no|\\d[\\d,.]{0,17}) rows? selected\\.?", Pattern.CASE_INSENSITIVE);
  private static final Pattern CHATTER = Pattern.compile("SQL>.*|Elapsed: [\\d:.]+|\\x1A");

  private final InputFile file;
  private final String source;
  private final TableDefinition table;
  private final CsvOptions options;
  private final List<Function<String, Cell>> readers;
  private final BoundedReader in;
  private final Layout layout;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long line;
  private long rows;
  private boolean expectsHeader;
  private boolean afterHeader;
  private boolean afterBlank;

  CsvRows(InputFile file, TableDefinition table, CsvOptions options) {
    this.file = file;
    this.source = file.name() + ", line";
    this.table = table;
    this.options = options;
    this.readers = table.columns().stream().map(column -> readerOf(column, options)).toList();
    this.expectsHeader = !options.noHeader;
    BufferedReader text =
        new BufferedReader(
            new InputStreamReader(
                file.open(),
                options
                    .charset
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(UNDECODABLE))));
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      Optional<Layout> found = Layout.find(file, text, table, options);
      this.layout = found.orElse(new Layout(0, ",", List.of()));
      for (int i = 0; i < layout.titleLines(); i++) {
        text.readLine();
      }
      this.in = new BoundedReader(text);
      this.parser = CSVParser.parse(in, Layout.format(layout.separator()));
      this.records = found.isPresent() ? parser.iterator() : Collections.emptyIterator();
    } catch (IOException | InputException e) {
      file.close(text);
      throw e instanceof IOException failure ? file.unreadable(failure) : (InputException) e;
    }
  }

  private static Function<String, Cell> readerOf(ColumnDefinition column, CsvOptions options) {
    return switch (column.family()) {
      case TEXT -> Cell.Text::new;
      case NUMBER -> text -> new Cell.Text(options.numbers.exact(text.strip()));
      case FLOAT -> text -> new Cell.Text(options.numbers.floating(text.strip()));
      case BOOLEAN -> text -> new Cell.Text(text.strip().toLowerCase(Locale.ROOT));
      case BINARY -> CsvRows::hexadecimal;
      case DATE -> {
        DateValues dates = new DateValues(column, options);
        yield text -> new Cell.Text(dates.rewrite(text.strip()));
      }
    };
  }

  private static Cell hexadecimal(String text) {
    try {
      return new Cell.Binary(ByteBuffer.wrap(HexFormat.of().parseHex(text.strip())));
    } catch (IllegalArgumentException _) {
      throw new BadValue("is not hexadecimal; select it with RAWTOHEX");
    }
  }

  @Override
  public @Nullable Row next() {
    for (String[] values = nextRecord(); values != null; values = nextRecord()) {
      boolean blank = values.length == 1 && values[0].isEmpty();
      boolean header = expectsHeader || repeatsHeader(values);
      boolean isRow = !blank && !header && !isSpoolText(values) && !isSkippedEmptyRow(values);
      expectsHeader = false;
      afterHeader = header;
      afterBlank = blank;
      if (isRow) {
        rows++;
        return new Row(source, line, cells(values));
      }
    }
    return null;
  }

  private String @Nullable [] nextRecord() {
    line = layout.titleLines() + parser.getCurrentLineNumber() + 1;
    in.startRow();
    try {
      return records.hasNext() ? records.next().values() : null;
    } catch (BadValue e) {
      throw fault(e.getMessage());
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException
          ? fault("a quotation mark is not closed, or is inside a value and not doubled")
          : file.unreadable(requireNonNull(e.getCause()));
    }
  }

  /**
   * SQL*Plus starts each page with a blank line and the header. Elsewhere it could be a row of
   * text.
   */
  private boolean repeatsHeader(String[] values) {
    if (values.length < layout.columns().size()) {
      return false;
    }
    boolean couldBeRow = !afterBlank;
    for (int i = 0; i < layout.columns().size(); i++) {
      ColumnDefinition column = table.columns().get(layout.columns().get(i));
      if (!column.name().equalsIgnoreCase(values[i])) {
        return false;
      }
      couldBeRow &= column.family() == ColumnDefinition.Family.TEXT;
    }
    return !couldBeRow;
  }

  private boolean isSpoolText(String[] values) {
    if (afterHeader && isUnderline(values)) {
      return true;
    }
    // A line as wide as a row is one, unless the table has one column and a blank line came first.
    if (values.length >= layout.columns().size() && !(afterBlank && layout.columns().size() <= 2)) {
      return false;
    }
    String text = String.join(layout.separator(), values);
    Matcher footer = FOOTER.matcher(text);
    if (footer.matches()) {
      long selected = Long.parseLong("0" + footer.group(1).replaceAll("\\D", ""));
      if (selected != rows) {
        throw fault(
            "the query selected %d rows, but the file holds %d; spool it again"
                .formatted(selected, rows));
      }
      rows = 0;
      return true;
    }
    return CHATTER.matcher(text).matches();
  }

  private static boolean isUnderline(String[] values) {
    return Stream.of(values).allMatch(value -> value.matches("-+|_+"))
        && Stream.of(values).anyMatch(value -> value.length() > 1);
  }

  private boolean isSkippedEmptyRow(String[] values) {
    for (String value : values) {
      if (!value.isEmpty()) {
        return false;
      }
    }
    if (table.pseudoKey() && options.emptyRows == null) {
      throw fault(
          "the line could be a row of NULLs or an empty line; give "
              + CsvOptions.EMPTY_ROWS
              + " keep or skip");
    }
    return !table.pseudoKey() || options.emptyRows == CsvOptions.EmptyRows.skip;
  }

  private List<Cell> cells(String[] values) {
    Cell[] cells = new Cell[readers.size()];
    int count = values.length;
    while (count > cells.length && values[count - 1].isEmpty()) {
      count--;
    }
    if (count != cells.length) {
      throw fault(
          "the row has %d values, not %d; quote text that holds a separator or line break, as SET MARKUP CSV ON does"
              .formatted(count, cells.length));
    }
    for (int i = 0; i < count; i++) {
      int column = layout.columns().get(i);
      try {
        cells[column] = cell(column, values[i]);
      } catch (BadValue e) {
        throw fault("the value of " + table.columns().get(column).name() + " " + e.getMessage());
      }
    }
    return List.of(cells);
  }

  private Cell cell(int column, String text) {
    if (text.indexOf(UNDECODABLE) >= 0) {
      throw new BadValue(
          "is not "
              + options.charset
              + " text; give the file's encoding with "
              + CsvOptions.CHARACTER_SET
              + ", such as WE8MSWIN1252");
    }
    return text.isEmpty() || text.equals(options.nullText)
        ? Cell.Empty.NULL
        : readers.get(column).apply(text);
  }

  private InputException fault(@Nullable String cause) {
    return new InputException(file.line(line), String.valueOf(cause));
  }

  @Override
  public void close() {
    file.close(parser);
  }
}
