package io.trailbridge.localbq.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.syntax.Token.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts GoogleSQL text into tokens. */
final class Lexer {
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xX]\\p{XDigit}+|(\\d+\\.\\d*|\\.\\d+|\\d+(?=[eE][+-]?\\d))([eE][+-]?\\d+)?|\\d+");
  private static final List<String> PAIRS = List.of("<=", ">=", "<>", "!=", "<<", "||", "=>", "@@");
  private static final Set<String> PREFIXES = Set.of("r", "b", "rb", "br");

  private final String sql;
  private final Matcher number;
  private int at;

  private Lexer(String sql) {
    this.sql = sql;
    this.number = NUMBER.matcher(sql);
  }

  static List<Token> tokens(String sql) {
    Lexer lexer = new Lexer(sql);
    List<Token> tokens = new ArrayList<>();
    do {
      lexer.skipSpace();
      tokens.add(lexer.next());
    } while (tokens.getLast().sort() != Sort.END);
    return tokens;
  }

  static ServiceException error(String sql, int offset, String problem) {
    String before = sql.substring(0, offset);
    long line = before.chars().filter(c -> c == '\n').count() + 1;
    return ServiceException.invalidQuery(
        "Syntax error: %s at [%s:%s]".formatted(problem, line, offset - before.lastIndexOf('\n')));
  }

  private void skipSpace() {
    while (at < sql.length()) {
      if (Character.isWhitespace(sql.charAt(at))) {
        at++;
      } else if (sql.startsWith("--", at) || sql.charAt(at) == '#') {
        int end = sql.indexOf('\n', at);
        at = end < 0 ? sql.length() : end;
      } else if (sql.startsWith("/*", at)) {
        int end = sql.indexOf("*/", at + 2);
        if (end < 0) {
          throw error(sql, at, "Unclosed comment");
        }
        at = end + 2;
      } else {
        return;
      }
    }
  }

  private Token next() {
    int start = at;
    if (at == sql.length()) {
      return new Token(Sort.END, "", at, at);
    }
    char first = sql.charAt(at);
    if (first == '`' || first == '\'' || first == '"') {
      return quoted(start, "");
    }
    if ((first == '.' || isDigit(first)) && number.region(at, sql.length()).lookingAt()) {
      at = number.end();
      return token(number.group(1) == null ? Sort.INTEGER : Sort.FLOAT, start);
    }
    if (isWordPart(first)) {
      while (at < sql.length() && isWordPart(sql.charAt(at))) {
        at++;
      }
      if (at - start <= 2 && (sql.startsWith("'", at) || sql.startsWith("\"", at))) {
        String prefix = sql.substring(start, at).toLowerCase(Locale.ROOT);
        if (PREFIXES.contains(prefix)) {
          return quoted(start, prefix);
        }
      }
      return token(Sort.WORD, start);
    }
    if ("()[],.;+-*/=<>&|^~@?".indexOf(first) < 0 && !sql.startsWith("!=", at)) {
      throw error(
          sql, at, "Illegal input character \"" + Character.toString(sql.codePointAt(at)) + "\"");
    }
    at += PAIRS.contains(sql.substring(at, Math.min(at + 2, sql.length()))) ? 2 : 1;
    return token(Sort.SYMBOL, start);
  }

  private Token token(Sort sort, int start) {
    return new Token(sort, sql.substring(start, at), start, at);
  }

  private Token quoted(int start, String prefix) {
    String quote = sql.substring(at, at + 1);
    Sort sort = quote.equals("`") ? Sort.QUOTED : prefix.contains("b") ? Sort.BYTES : Sort.STRING;
    if (sort != Sort.QUOTED && sql.startsWith(quote.repeat(3), at)) {
      quote = quote.repeat(3);
    }
    at += quote.length();
    StringBuilder text = new StringBuilder();
    while (!sql.startsWith(quote, at)) {
      if (at >= sql.length() - 1 || (quote.length() == 1 && "\r\n".indexOf(sql.charAt(at)) >= 0)) {
        throw error(
            sql, start, "Unclosed " + (sort == Sort.QUOTED ? "identifier" : "string") + " literal");
      }
      int c = sql.codePointAt(at);
      at += Character.charCount(c);
      if (c == '\\' && prefix.contains("r")) {
        text.append('\\').append(sql.charAt(at++));
      } else if (c == '\\') {
        text.appendCodePoint(escape(sort));
      } else if (sort == Sort.BYTES) {
        text.append(new String(Character.toString(c).getBytes(UTF_8), ISO_8859_1));
      } else {
        text.appendCodePoint(c);
      }
    }
    at += quote.length();
    if (sort == Sort.QUOTED && text.isEmpty()) {
      throw error(sql, start, "Invalid empty identifier");
    }
    return new Token(sort, text.toString(), start, at);
  }

  private int escape(Sort sort) {
    char letter = sql.charAt(at++);
    int simple = "abfnrtv\\?\"'`".indexOf(letter);
    if (simple >= 0) {
      return "\007\b\f\n\r\t\013\\?\"'`".charAt(simple);
    }
    if (letter == 'x' || letter == 'X') {
      return digits(2, 16);
    }
    if (letter >= '0' && letter <= '3') {
      return (letter - '0') * 64 + digits(2, 8);
    }
    if ((letter == 'u' || letter == 'U') && sort != Sort.BYTES) {
      int point = digits(letter == 'u' ? 4 : 8, 16);
      if (Character.isValidCodePoint(point) && Character.getType(point) != Character.SURROGATE) {
        return point;
      }
    }
    throw error(sql, at, "Illegal escape sequence: \\" + letter);
  }

  private int digits(int count, int radix) {
    int value = 0;
    for (int i = 0; i < count; i++) {
      int digit = at < sql.length() ? Character.digit(sql.charAt(at++), radix) : -1;
      if (digit < 0) {
        throw error(sql, at, "Illegal escape sequence: too few digits");
      }
      value = value * radix + digit;
    }
    return value;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }
}
