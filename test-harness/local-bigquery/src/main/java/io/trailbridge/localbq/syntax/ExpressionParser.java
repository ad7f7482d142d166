package io.trailbridge.localbq.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr.Operator;
import io.trailbridge.localbq.syntax.Token.Sort;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses expressions, with GoogleSQL's precedence. */
final class ExpressionParser {
  private static final int NOT = 3;
  private static final int COMPARISON = 4;
  private static final int UNARY = 11;
  private static final Set<String> TYPED_LITERALS =
      Set.of(
          "NUMERIC",
          "DECIMAL",
          "BIGNUMERIC",
          "BIGDECIMAL",
          "DATE",
          "DATETIME",
          "TIME",
          "TIMESTAMP",
          "JSON");
  private static final Set<String> RESERVED_FUNCTIONS =
      Set.of("IF", "LEFT", "RIGHT", "COLLATE", "GROUPING");

  private final Tokens tokens;
  private final QueryParser queries;
  private final TypeParser types;

  ExpressionParser(Tokens tokens, QueryParser queries) {
    this.tokens = tokens;
    this.queries = queries;
    this.types = new TypeParser(tokens);
  }

  Expr expression() {
    return above(0);
  }

  /** An expression whose outermost operators bind tighter than the given level. */
  private Expr above(int level) {
    return tokens.nested(() -> climb(level));
  }

  private Expr climb(int level) {
    Expr left = level <= NOT && tokens.accept("NOT") ? not(above(NOT - 1)) : unary();
    boolean compared = false;
    for (int next = precedence(); next > level; next = precedence()) {
      tokens.deepen();
      if (next == COMPARISON) {
        if (compared) {
          throw tokens.error("Expression to the left of comparison must be parenthesized");
        }
        compared = true;
        left = comparison(left);
      } else {
        String symbol =
            tokens.at(">", ">")
                ? tokens.next().text() + tokens.next().text()
                : tokens.next().upper();
        List<Expr> operands = new ArrayList<>(List.of(left));
        do {
          operands.add(above(next));
        } while ((next < NOT || symbol.equals("||")) && tokens.accept(symbol));
        left = new Operator(symbol, operands);
      }
    }
    return left;
  }

  private int precedence() {
    Token token = tokens.peek();
    if (token.sort() != Sort.WORD && token.sort() != Sort.SYMBOL) {
      return 0;
    }
    return switch (token.upper()) {
      case "OR" -> 1;
      case "AND" -> 2;
      case ">" -> tokens.at(">", ">") && tokens.peek(1).start() == token.end() ? 8 : COMPARISON;
      case "=", "!=", "<>", "<", "<=", ">=", "LIKE", "BETWEEN", "IN", "IS" -> COMPARISON;
      case "NOT" -> tokens.peek(1).is("NULL") ? 0 : COMPARISON;
      case "|" -> 5;
      case "^" -> 6;
      case "&" -> 7;
      case "<<" -> 8;
      case "+", "-" -> 9;
      case "*", "/", "||" -> 10;
      default -> 0;
    };
  }

  private Expr comparison(Expr left) {
    if (tokens.accept("IS")) {
      return tokens.accept("NOT") ? not(test(left)) : test(left);
    }
    if (tokens.accept("NOT")) {
      return not(membership(left));
    }
    if (tokens.peek().sort() == Sort.WORD) {
      return membership(left);
    }
    String symbol = tokens.next().text();
    Expr right = above(COMPARISON);
    if (left instanceof Expr.Null || right instanceof Expr.Null) {
      throw ServiceException.invalidQuery("Operands of " + symbol + " cannot be literal NULL");
    }
    return Operator.of(symbol.equals("<>") ? "!=" : symbol, left, right);
  }

  private Expr test(Expr left) {
    if (tokens.accept("DISTINCT", "FROM")) {
      return not(Operator.of("IS NOT DISTINCT FROM", left, above(COMPARISON)));
    }
    if (tokens.at("NULL") || tokens.at("TRUE") || tokens.at("FALSE")) {
      return Operator.of("IS " + tokens.next().upper(), left);
    }
    throw tokens.expected("NULL, TRUE, FALSE or DISTINCT FROM");
  }

  private Expr membership(Expr left) {
    if (tokens.accept("LIKE")) {
      tokens.refuse("ANY", "SOME", "ALL");
      return Operator.of("LIKE", left, above(COMPARISON));
    }
    if (tokens.accept("BETWEEN")) {
      Expr low = above(COMPARISON);
      tokens.expect("AND");
      return Operator.of("BETWEEN", left, low, above(COMPARISON));
    }
    tokens.expect("IN");
    if (tokens.accept("UNNEST")) {
      return Operator.of("IN UNNEST", left, tokens.parenthesized(this::expression));
    }
    if (queries.atSubquery()) {
      return new Expr.InQuery(left, tokens.parenthesized(queries::query));
    }
    List<Expr> operands = new ArrayList<>(List.of(left));
    operands.addAll(tokens.parenthesized(() -> tokens.list(this::expression)));
    return new Operator("IN", operands);
  }

  private static Expr not(Expr operand) {
    return operand instanceof Operator(String symbol, List<Expr> inner)
            && symbol.equals("NOT")
            && inner.getFirst() instanceof Operator test
            && test.symbol().startsWith("IS ")
        ? test
        : Operator.of("NOT", operand);
  }

  private Expr unary() {
    if (tokens.at("-")
        && (tokens.peek(1).sort() == Sort.INTEGER || tokens.peek(1).sort() == Sort.FLOAT)) {
      return number(tokens.next().text());
    }
    if (tokens.at("-") || tokens.at("+") || tokens.at("~")) {
      return Operator.of("UNARY " + tokens.next().text(), above(UNARY));
    }
    Expr value = primary();
    while ((tokens.at(".") && !tokens.at(".", "*")) || tokens.at("[")) {
      tokens.deepen();
      value = tokens.next().is(".") ? new Expr.Member(value, tokens.word()) : subscript(value);
    }
    return value;
  }

  private Expr subscript(Expr array) {
    boolean named =
        tokens.peek(1).is("(") && tokens.peek().upper().matches("(SAFE_)?(OFFSET|ORDINAL)");
    Expr element = Operator.of(named ? tokens.next().upper() : "OFFSET", array, expression());
    tokens.expect("]");
    return element;
  }

  private Expr number(String sign) {
    Token token = tokens.next();
    if (tokens.peek().sort() == Sort.WORD && tokens.peek().start() == token.end()) {
      throw tokens.error("Missing whitespace between literal and alias");
    }
    if (token.sort() == Sort.INTEGER) {
      return new Expr.Literal(Kind.INT64, Casts.parse(Kind.INT64, sign + token.text()));
    }
    if (Double.isInfinite((Double) Casts.parse(Kind.FLOAT64, token.text()))) {
      throw tokens.error("Invalid floating point literal: " + token.text());
    }
    return new Expr.Literal(Kind.FLOAT64, new BigDecimal(sign + token.text()));
  }

  private Expr primary() {
    return switch (tokens.peek().sort()) {
      case INTEGER, FLOAT -> number("");
      case STRING -> new Expr.Literal(Kind.STRING, tokens.next().text());
      case BYTES -> new Expr.Literal(Kind.BYTES, tokens.next().text().getBytes(ISO_8859_1));
      case QUOTED -> new Expr.Name(tokens.name());
      case WORD -> startingWithWord();
      case SYMBOL, END -> startingWithSymbol();
    };
  }

  private Expr startingWithSymbol() {
    if (queries.atSubquery()) {
      return new Expr.Subquery(Expr.Use.SCALAR, tokens.parenthesized(queries::query));
    }
    if (tokens.at("(")) {
      List<Expr> values = tokens.parenthesized(() -> tokens.list(this::expression));
      return values.size() == 1
          ? values.getFirst()
          : new Expr.StructOf(
              null, values.stream().map(v -> new Query.Item.Single(v, "")).toList());
    }
    if (tokens.at("[")) {
      return array(null);
    }
    if (tokens.accept("@@", "row_count")) {
      return new Expr.RowCount();
    }
    if (tokens.at("@") || tokens.at("?") || tokens.at("@@")) {
      throw ServiceException.unsupported("query parameters, or system variables but @@row_count");
    }
    throw tokens.expected("an expression");
  }

  private Expr startingWithWord() {
    String word = tokens.peek().upper();
    if (TYPED_LITERALS.contains(word) && tokens.peek(1).sort() == Sort.STRING) {
      Kind kind = Kind.inSql(tokens.word()).orElseThrow();
      return new Expr.Literal(kind, Casts.parse(kind, tokens.string()));
    }
    if (tokens.at("ARRAY", "<")) {
      return array(types.plain());
    }
    if (tokens.at("STRUCT")) {
      Type type = tokens.accept("STRUCT", "(") ? null : types.plain();
      if (type != null) {
        tokens.expect("(");
      }
      List<Query.Item.Single> fields =
          tokens.list(() ->
              new Query.Item.Single(expression(), tokens.accept("AS") ? tokens.name() : null));
      tokens.expect(")");
      return new Expr.StructOf(type, fields);
    }
    if (tokens.accept("SAFE", ".")) {
      return call("SAFE." + tokens.next().upper());
    }
    Expr special = special(word);
    if (special != null) {
      return special;
    }
    if (tokens.peek(1).is("(") && (tokens.atName() || RESERVED_FUNCTIONS.contains(word))) {
      return call(tokens.next().upper());
    }
    if (word.startsWith("CURRENT_")
        && TYPED_LITERALS.contains(word.substring("CURRENT_".length()))) {
      return new Expr.Call(tokens.next().upper(), List.of(), Expr.Modifiers.NONE, null);
    }
    if (!tokens.atName()) {
      throw tokens.error("Unexpected keyword " + word);
    }
    return new Expr.Name(tokens.name());
  }

  /** An expression that has a syntax of its own, if one comes next. */
  private @Nullable Expr special(String word) {
    Supplier<Expr> rest =
        switch (word) {
          case "NULL" -> Expr.Null::new;
          case "TRUE", "FALSE" -> () -> new Expr.Literal(Kind.BOOL, word.equals("TRUE"));
          case "CASE" -> this::conditional;
          case "CAST", "SAFE_CAST" -> () -> tokens.parenthesized(() -> cast(word));
          case "EXTRACT" -> () -> tokens.parenthesized(this::extract);
          case "INTERVAL" ->
              () -> new Expr.Interval(expression(), tokens.word().toUpperCase(Locale.ROOT));
          case "EXISTS", "ARRAY" ->
              () ->
                  tokens.at("[")
                      ? array(null)
                      : new Expr.Subquery(
                          Expr.Use.valueOf(word), tokens.parenthesized(queries::query));
          default -> null;
        };
    return rest != null && tokens.accept(word) ? rest.get() : null;
  }

  private Expr array(@Nullable Type type) {
    tokens.expect("[");
    List<Expr> elements = tokens.at("]") ? List.of() : tokens.list(this::expression);
    tokens.expect("]");
    return new Expr.ArrayOf(type, elements);
  }

  private Expr conditional() {
    Expr subject = tokens.at("WHEN") ? null : expression();
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    do {
      tokens.expect("WHEN");
      conditions.add(subject == null ? expression() : Operator.of("=", subject, expression()));
      tokens.expect("THEN");
      results.add(expression());
    } while (tokens.at("WHEN"));
    Expr otherwise = tokens.accept("ELSE") ? expression() : new Expr.Null();
    tokens.expect("END");
    return new Expr.Case(conditions, results, otherwise);
  }

  private Expr cast(String function) {
    Expr value = expression();
    tokens.expect("AS");
    Type type = types.plain();
    tokens.refuse("FORMAT");
    return new Expr.Cast(value, type, function.equals("SAFE_CAST"));
  }

  private Expr extract() {
    String part = tokens.word().toUpperCase(Locale.ROOT);
    boolean converts = TYPED_LITERALS.contains(part);
    tokens.expect("FROM");
    List<Expr> arguments =
        new ArrayList<>(
            converts ? List.of(expression()) : List.of(expression(), new Expr.Name(part)));
    if (tokens.accept("AT", "TIME", "ZONE")) {
      arguments.add(expression());
    }
    return new Expr.Call(converts ? part : "EXTRACT", arguments, Expr.Modifiers.NONE, null);
  }

  private Expr call(String name) {
    tokens.expect("(");
    boolean distinct = tokens.accept("DISTINCT");
    boolean empty = name.equals("COUNT") ? !distinct && tokens.accept("*") : tokens.at(")");
    List<Expr> arguments = empty ? List.of() : tokens.list(this::argument);
    boolean ignoreNulls = !tokens.accept("RESPECT", "NULLS") && tokens.accept("IGNORE", "NULLS");
    tokens.refuse("HAVING");
    List<Query.Order> order = queries.orderBy();
    Long limit = tokens.accept("LIMIT") ? tokens.integer() : null;
    tokens.expect(")");
    return new Expr.Call(
        name,
        arguments,
        new Expr.Modifiers(distinct, ignoreNulls, order, limit),
        tokens.accept("OVER") ? queries.window() : null);
  }

  private Expr argument() {
    if (!tokens.peek(1).is("=>")) {
      return expression();
    }
    tokens.expect("wide_number_mode", "=>");
    return expression();
  }
}
