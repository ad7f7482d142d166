package io.trailbridge.replay.params;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One directive of a parameter file, as tokens that are consumed from the front. A token is a word,
 * which may have quoted parts, or one of {@code ( ) , ;}.
 */
final class Directive {
  private static final int LIMIT_MEBIBYTES = 16;
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<skip> (?im:^\\h*+COMMENT(?!\\S|\\h*+[,)]))[^\\n]*+ | --[^\\n]*+ | [\\h\\f\\x0B]++ )
          | (?<continuation> &\\h*+(?:--[^\\n]*+)?\\n )
          | [\\n(),;]
          | (?: "[^"\\n]*+" | `[^`\\n]*+` | '[^'\\n]*+' | [^\\s\\h(),;"`'&-]++ | -(?!-) | &(?!\\h*+(?:--|\\n)) )++
          """,
          Pattern.COMMENTS);

  private record Token(String text, int line) {}

  private final InputFile file;
  private final Deque<Token> tokens = new ArrayDeque<>();
  private int line;

  private Directive(InputFile file) {
    this.file = file;
  }

  /**
   * Splits a file. A MAP runs to its semicolon; others end with a line that has no open bracket.
   */
  static List<Directive> of(InputFile file) {
    String text = file.text(UTF_8, LIMIT_MEBIBYTES) + "\n";
    Matcher matcher = TOKEN.matcher(text).useAnchoringBounds(false).useTransparentBounds(true);
    List<Directive> directives = new ArrayList<>();
    Directive open = new Directive(file);
    int line = 1;
    int depth = 0;
    for (int at = 0; at < text.length(); at = matcher.end()) {
      if (!matcher.region(at, text.length()).lookingAt()) {
        throw new InputException(file.line(line), "a quotation mark is not closed");
      }
      String token = matcher.group();
      if (token.equals(";") || (token.equals("\n") && depth <= 0 && !open.nextIs("MAP"))) {
        if (open.hasNext()) {
          directives.add(open);
          open = new Directive(file);
        }
        depth = 0;
      } else if (matcher.start("skip") < 0 && !token.endsWith("\n")) {
        if (token.indexOf('\uFFFD') >= 0) {
          throw new InputException(file.line(line), "the text is not UTF-8; save it as UTF-8");
        }
        depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
        open.tokens.add(new Token(token, line));
      }
      line += token.endsWith("\n") ? 1 : 0;
    }
    if (open.hasNext()) {
      String keyword = open.keyword();
      throw open.fault(keyword + " is not finished; a semicolon or closing bracket is missing");
    }
    return directives;
  }

  boolean hasNext() {
    return !tokens.isEmpty();
  }

  /** The next token as it is written. */
  String next(String expected) {
    Token token = tokens.poll();
    if (token == null) {
      throw fault("expected " + expected);
    }
    line = token.line();
    return token.text();
  }

  /** The next token in upper case. */
  String keyword() {
    return next("a keyword").toUpperCase(Locale.ROOT);
  }

  /** Consumes the next token if it is this one. */
  boolean skip(String token) {
    boolean found = nextIs(token);
    if (found) {
      next(token);
    }
    return found;
  }

  void expect(String token) {
    String found = next(token);
    if (!found.equalsIgnoreCase(token)) {
      throw fault("expected " + token + " but found " + found);
    }
  }

  void expectEnd() {
    if (hasNext()) {
      String found = next("the end");
      throw fault("expected the end of the line but found " + found);
    }
  }

  /** Passes over an option's arguments, if it has any in brackets. */
  void skipBrackets() {
    for (int depth = skip("(") ? 1 : 0; depth > 0; ) {
      String token = next(")");
      depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
    }
  }

  private boolean nextIs(String token) {
    return hasNext() && tokens.getFirst().text().equalsIgnoreCase(token);
  }

  /** The file and line of the token that was consumed last. */
  String place() {
    return file.line(line);
  }

  InputException fault(String cause) {
    return new InputException(place(), cause);
  }

  InputException notSimulated(String keyword) {
    return fault(
        keyword
            + " is misspelt or is not simulated. It may change what Replicat delivers, so it is not"
            + " passed over; correct it, or replay a copy of the file without it");
  }
}
