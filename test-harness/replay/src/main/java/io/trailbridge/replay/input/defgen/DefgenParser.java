package io.trailbridge.replay.input.defgen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TableNames;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one DEFGEN file. {@code number} is always the line that was read last. */
final class DefgenParser {
  private static final int LIMIT_MEBIBYTES = 64;
  private static final Pattern BANNER =
      Pattern.compile("\\*\\+- Defgen version (\\d+)\\.\\d+, Encoding (\\S+)", CASE_INSENSITIVE);
  private static final Pattern TABLE =
      Pattern.compile("Definition\\s+for\\s+table\\s+(.+)", CASE_INSENSITIVE);
  private static final Pattern END = Pattern.compile("End\\s+of\\s+definition", CASE_INSENSITIVE);
  private static final Pattern COUNT = Pattern.compile("Columns:\\s*(\\d{1,5})", CASE_INSENSITIVE);
  private static final Pattern PROPERTY = Pattern.compile("[A-Za-z][A-Za-z ]*:.*");
  private static final Pattern COLUMN = Pattern.compile("(\"[^\"]+\"|\\S++)\\s++(.+)");
  private static final Pattern BLANKS = Pattern.compile("\\s+");

  // A column line's fields, numbered as in the legend at the top of the file.
  private static final int TYPE = 2;
  private static final int LENGTH = 3;
  private static final int SCALE = 5;
  private static final int KEY = 18;
  private static final int SUB_TYPE = 19;
  private static final int NATIVE_TYPE = 20;
  private static final int CHARACTER_SET = 21;
  private static final int LAST_NUMBER = 24;

  private final InputFile file;
  private final Iterator<String> lines;
  private int number;

  DefgenParser(InputFile file) {
    this.file = file;
    this.lines = file.text(declaredEncoding(file), LIMIT_MEBIBYTES).lines().iterator();
  }

  private static Charset declaredEncoding(InputFile file) {
    String head = new String(file.head(200), UTF_8);
    Matcher banner = BANNER.matcher(head);
    if (!banner.find()) {
      return UTF_8;
    }
    if (!banner.group(1).matches("[2-7]")) {
      throw new InputException(
          file.line(1), "DEFGEN version " + banner.group(1) + " is not known; 2 to 7 are");
    }
    try {
      // An editor that adds a byte-order mark has also saved the file as UTF-8.
      return head.startsWith("\uFEFF") ? UTF_8 : Charset.forName(banner.group(2));
    } catch (IllegalArgumentException e) {
      throw new InputException(file.line(1), "the encoding " + banner.group(2) + " is unknown", e);
    }
  }

  List<TableDefinition> tables() {
    Map<QualifiedName, TableDefinition> tables = new LinkedHashMap<>();
    for (String line = nextLine(); line != null; line = nextLine()) {
      Matcher start = TABLE.matcher(line);
      if (start.matches()) {
        TableDefinition table = table(start.group(1));
        TableDefinition earlier = tables.putIfAbsent(table.name(), table);
        if (earlier != null && !earlier.equals(table)) {
          throw fault(table.name() + " is defined twice, differently; remove the older definition");
        }
      } else if (!PROPERTY.matcher(line).matches() || COUNT.matcher(line).matches()) {
        throw fault("expected \"Definition for table\", as DEFGEN writes it");
      }
    }
    if (tables.isEmpty()) {
      throw new InputException(file.name(), "defines no table; give a file written by DEFGEN");
    }
    return List.copyOf(tables.values());
  }

  private TableDefinition table(String written) {
    QualifiedName name =
        TableNames.parse(written).orElseThrow(() -> fault(written + " is not a table name"));
    int count = columnCount(name);
    Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
    for (String line = lineOf(name); !END.matcher(line).matches(); line = lineOf(name)) {
      ColumnDefinition column = column(line);
      if (columns.put(column.name(), column) != null) {
        throw fault(name + " has two columns named " + column.name());
      }
    }
    if (columns.size() != count || count == 0) {
      throw fault("%s declares %d columns and lists %d".formatted(name, count, columns.size()));
    }
    return TableDefinition.of(name, List.copyOf(columns.values()));
  }

  private int columnCount(QualifiedName table) {
    while (true) {
      String line = lineOf(table);
      Matcher count = COUNT.matcher(line);
      if (count.matches()) {
        return Integer.parseInt(count.group(1));
      } else if (!PROPERTY.matcher(line).matches()) {
        throw fault("expected \"Columns:\" and their number for " + table);
      }
    }
  }

  private ColumnDefinition column(String line) {
    Matcher column = COLUMN.matcher(line);
    String[] fields = column.matches() ? BLANKS.split(column.group(2), LAST_NUMBER) : new String[0];
    int count = fields.length + 1;
    if (count != SUB_TYPE && count < LAST_NUMBER) {
      throw fault("expected \"End of definition\" or a column of 19 or 24 fields; found " + count);
    }
    int[] field = new int[LAST_NUMBER + 1];
    field[CHARACTER_SET] = -1;
    long length = 0;
    for (int i = TYPE; i <= Math.min(count, LAST_NUMBER); i++) {
      try {
        long value = Long.parseLong(fields[i - TYPE]);
        length = i == LENGTH ? value : length;
        field[i] = Math.clamp(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
      } catch (NumberFormatException _) {
        throw fault("field " + i + " is not a number; a name with blanks needs double quotes");
      }
    }
    if (field[TYPE] < 0 || field[TYPE] > 255 || length < 0 || field[KEY] >>> 1 != 0) {
      throw fault("the column's data type, length or key flag is out of range");
    }
    return new ColumnDefinition(
        column.group(1).replace("\"", ""),
        field[TYPE],
        ColumnDefinition.subTypeOf(field[SUB_TYPE], field[CHARACTER_SET]),
        field[NATIVE_TYPE],
        length,
        field[SCALE],
        field[KEY] == 1);
  }

  private String lineOf(QualifiedName table) {
    String line = nextLine();
    if (line == null) {
      throw fault("the file ends inside the definition of " + table);
    }
    return line;
  }

  private @Nullable String nextLine() {
    while (lines.hasNext()) {
      number++;
      String line = lines.next().strip();
      if (!line.isEmpty() && !line.startsWith("*")) {
        if (line.indexOf('\uFFFD') >= 0) {
          throw fault("the text is not in the encoding that the first line names");
        }
        return line;
      }
    }
    return null;
  }

  private InputException fault(String cause) {
    return new InputException(file.line(number), cause);
  }
}
