package io.trailbridge.bigquery;

import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import java.util.HexFormat;

/** The only way that names and values enter GoogleSQL, so that none can change its meaning. */
public final class Sql {
  private Sql() {}

  public static String table(TableRef table) {
    return name(table.toString());
  }

  public static String name(String name) {
    return quote(name, '`');
  }

  public static String text(String text) {
    return quote(text, '\'');
  }

  /** A literal of a type, from its usual spelling; bytes from Base64. */
  public static String literal(ColumnType type, String text) {
    return switch (type) {
      case STRING -> text(text);
      case INT64 -> Long.toString(Long.parseLong(text));
      case BOOL -> Boolean.parseBoolean(text) ? "TRUE" : "FALSE";
      case BYTES -> "FROM_BASE64(" + text(text) + ")";
      case FLOAT64, JSON -> convert(text(text), ColumnType.STRING, type);
      case NUMERIC, BIGNUMERIC, DATE, TIME, DATETIME, TIMESTAMP -> type + " " + text(text);
    };
  }

  /** An expression in another type, spelt as the handler would have written the value. */
  public static String convert(String expression, ColumnType from, ColumnType to) {
    if (from == to) {
      return expression;
    }
    if (to == ColumnType.JSON) {
      return "PARSE_JSON(" + expression + ")";
    }
    if (to == ColumnType.STRING && (from == ColumnType.BYTES || from == ColumnType.JSON)) {
      return (from == ColumnType.BYTES ? "TO_BASE64(" : "TO_JSON_STRING(") + expression + ")";
    }
    return "CAST(" + expression + " AS " + to + ")";
  }

  private static String quote(String text, char mark) {
    StringBuilder quoted = new StringBuilder().append(mark);
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == mark || next == '\\') {
        quoted.append('\\').append(next);
      } else if (Character.isISOControl(next)) {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        quoted.append(next);
      }
    }
    return quoted.append(mark).toString();
  }
}
