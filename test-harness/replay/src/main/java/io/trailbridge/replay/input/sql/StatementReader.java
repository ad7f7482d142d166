package io.trailbridge.replay.input.sql;

import io.trailbridge.replay.input.InputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a script into statements as SQL*Plus does: at a semicolon, or at a slash on a line of its
 * own. SQL*Plus's own commands are passed over.
 */
final class StatementReader implements AutoCloseable {
  private static final int MAX_STATEMENT_CHARS = 64 << 20;
  private static final Pattern SQL_PLUS =
      Pattern.compile(
          "(?is)\\s*(REM|REMARK|PROMPT|SPOOL|WHENEVER|EXIT|QUIT|SET(?!\\s+SCHEMA))\\b.*");

  private final String file;
  private final BufferedReader reader;
  private final StringBuilder typed = new StringBuilder();
  private final StringBuilder code = new StringBuilder();
  private String line = "";
  private int column;
  private int lineNumber;
  private int firstLine;

  StatementReader(String file, BufferedReader reader) {
    this.file = file;
    this.reader = reader;
  }

  /** The next statement, or null at the end of the file. */
  @Nullable Statement next() {
    typed.setLength(0);
    code.setLength(0);
    while (column < line.length() || startLine()) {
      if (column == 0 && code.isEmpty() && SQL_PLUS.matcher(line).matches()) {
        column = line.length();
      } else if (skipTerminator()) {
        if (!code.isEmpty()) {
          break;
        }
      } else {
        readToken();
      }
    }
    return code.isEmpty()
        ? null
        : new Statement(file, firstLine, typed.toString().strip(), code.toString().strip());
  }

  private boolean skipTerminator() {
    if (column == 0 && line.strip().equals("/")) {
      column = line.length();
      return true;
    }
    if (line.charAt(column) == ';') {
      column++;
      return true;
    }
    return false;
  }

  private void readToken() {
    int character = line.codePointAt(column);
    if (line.startsWith("--", column)) {
      separate(readThrough(2, "\n", "comment"));
    } else if (line.startsWith("/*", column)) {
      separate(readThrough(2, "*/", "comment"));
    } else if (Character.isWhitespace(character) || Character.isSpaceChar(character)) {
      separate(line.substring(column, ++column));
    } else {
      if (code.isEmpty()) {
        firstLine = lineNumber;
      }
      readCode(character);
    }
  }

  private void readCode(int character) {
    if (character == '\'' || character == '"') {
      String quoted = readThrough(1, Character.toString(character), "quote");
      typed.append(quoted);
      code.append(quoted);
    } else if (line.regionMatches(true, column, "q'", 0, 2)) {
      char opening = line.charAt(column + 2);
      int bracket = "[({<".indexOf(opening);
      String quoted =
          readThrough(3, (bracket < 0 ? opening : "])}>".charAt(bracket)) + "'", "quote");
      typed.append(quoted);
      code.append('\'')
          .append(quoted.substring(3, quoted.length() - 2).replace("'", "''"))
          .append('\'');
    } else {
      typed.appendCodePoint(character);
      code.appendCodePoint(Character.toUpperCase(character));
      column += Character.charCount(character);
    }
  }

  private void separate(String blank) {
    if (!code.isEmpty()) {
      typed.append(blank);
      if (code.charAt(code.length() - 1) != ' ') {
        code.append(' ');
      }
    }
  }

  private String readThrough(int openingLength, String closing, String what) {
    int opened = lineNumber;
    StringBuilder text = new StringBuilder();
    int end = line.indexOf(closing, column + openingLength);
    while (end < 0) {
      text.append(line, column, line.length());
      if (text.length() > MAX_STATEMENT_CHARS || !startLine()) {
        throw new InputException(file + ", line " + opened, "this " + what + " is never closed");
      }
      end = line.indexOf(closing);
    }
    text.append(line, column, end + closing.length());
    column = end + closing.length();
    return text.toString();
  }

  private boolean startLine() {
    if (typed.length() > MAX_STATEMENT_CHARS) {
      throw new InputException(
          file + ", line " + firstLine,
          "the statement is longer than 64 MB. Is a semicolon missing?");
    }
    try {
      String read = reader.readLine();
      if (read == null) {
        return false;
      }
      line = (++lineNumber == 1 && read.startsWith("\uFEFF") ? read.substring(1) : read) + "\n";
      column = 0;
      return true;
    } catch (CharacterCodingException e) {
      throw new InputException(file, "the script is not in UTF-8. Save it with that encoding", e);
    } catch (IOException e) {
      throw new InputException(file, "cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
