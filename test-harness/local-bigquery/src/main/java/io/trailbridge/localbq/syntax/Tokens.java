package io.trailbridge.localbq.syntax;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.syntax.Token.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cursor over the tokens of one text. It never moves past the END token. */
final class Tokens {
  private static final int DEEPEST = 400;
  private static final Set<String> RESERVED =
      Set.of(
          """
          ALL AND ANY ARRAY AS ASC ASSERT_ROWS_MODIFIED AT BETWEEN BY CASE CAST COLLATE CONTAINS
          CREATE CROSS CUBE CURRENT DEFAULT DEFINE DESC DISTINCT ELSE END ENUM ESCAPE EXCEPT EXCLUDE
          EXISTS EXTRACT FALSE FETCH FOLLOWING FOR FROM FULL GROUP GROUPING GROUPS HASH HAVING IF
          IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOOKUP MERGE
          NATURAL NEW NO NOT NULL NULLS OF ON OR ORDER OUTER OVER PARTITION PRECEDING PROTO QUALIFY
          RANGE RECURSIVE RESPECT RIGHT ROLLUP ROWS SELECT SET SOME STRUCT TABLESAMPLE THEN TO TREAT
          TRUE UNBOUNDED UNION UNNEST USING WHEN WHERE WINDOW WITH WITHIN\
          """
              .split("\\s"));

  private final String sql;
  private final List<Token> tokens;
  private final List<List<String>> paths = new ArrayList<>();
  private int index;
  private int depth;

  Tokens(String sql) {
    this.sql = sql;
    this.tokens = Lexer.tokens(sql);
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(index + ahead, tokens.size() - 1));
  }

  Token next() {
    Token token = peek();
    index = Math.min(index + 1, tokens.size() - 1);
    return token;
  }

  boolean atEnd() {
    return peek().sort() == Sort.END;
  }

  /** Whether these keywords or symbols come next. */
  boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!peek(i).is(words[i])) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String... words) {
    boolean found = at(words);
    index += found ? words.length : 0;
    return found;
  }

  void expect(String... words) {
    for (String word : words) {
      if (!accept(word)) {
        throw expected(Character.isLetter(word.charAt(0)) ? "keyword " + word : '"' + word + '"');
      }
    }
  }

  /** Refuses valid GoogleSQL that starts with any of these keywords. */
  void refuse(String... keywords) {
    for (String keyword : keywords) {
      if (at(keyword)) {
        throw ServiceException.unsupported(keyword + " here");
      }
    }
  }

  boolean atName() {
    return peek().sort() == Sort.QUOTED
        || (peek().sort() == Sort.WORD && !RESERVED.contains(peek().upper()));
  }

  String name() {
    if (!atName()) {
      throw expected("identifier");
    }
    return next().text();
  }

  /** A name in a place where reserved words are allowed too. */
  String word() {
    return peek().sort() == Sort.WORD ? next().text() : name();
  }

  String string() {
    if (peek().sort() != Sort.STRING) {
      throw expected("string literal");
    }
    return next().text();
  }

  long integer() {
    if (peek().sort() != Sort.INTEGER) {
      throw expected("integer literal");
    }
    return (Long) Casts.parse(Kind.INT64, next().text());
  }

  @Nullable String alias() {
    return accept("AS") || atName() ? name() : null;
  }

  /** The parts of a table's name, however it is quoted. A project's name may have dashes. */
  List<String> path() {
    StringBuilder path = new StringBuilder(name());
    while (at(".") || (peek().start() == tokens.get(index - 1).end() && continuesPath())) {
      path.append(accept(".") ? "." + word() : next().text());
    }
    paths.add(List.of(path.toString().split("\\.(?![^:]*:)", -1)));
    return paths.getLast();
  }

  /** The paths read since the last call. */
  List<List<String>> takePaths() {
    List<List<String>> taken = List.copyOf(paths);
    paths.clear();
    return taken;
  }

  private boolean continuesPath() {
    return switch (peek().sort()) {
      case WORD, INTEGER, FLOAT -> tokens.get(index - 1).sort() != Sort.QUOTED;
      default -> at("-");
    };
  }

  <T> List<T> list(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (accept(","));
    return elements;
  }

  <T> T parenthesized(Supplier<T> content) {
    expect("(");
    T result = content.get();
    expect(")");
    return result;
  }

  /** Parses something that can contain itself, within a depth that the stack can bear. */
  <T> T nested(Supplier<T> content) {
    int outer = depth;
    deepen();
    T result = content.get();
    depth = outer;
    return result;
  }

  /** Counts one more level of the tree that the innermost {@link #nested} is building. */
  void deepen() {
    if (++depth > DEEPEST) {
      throw ServiceException.unsupported("SQL nested more than " + DEEPEST + " levels deep");
    }
  }

  /** The source text from a token to the last one read. */
  String textFrom(Token first) {
    return sql.substring(first.start(), tokens.get(index - 1).end());
  }

  ServiceException expected(String what) {
    String found =
        atEnd() ? "end of script" : '"' + sql.substring(peek().start(), peek().end()) + '"';
    return error("Expected " + what + " but got " + found);
  }

  ServiceException error(String problem) {
    return Lexer.error(sql, peek().start(), problem);
  }
}
