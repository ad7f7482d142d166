package io.trailbridge.localbq.syntax;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.syntax.Query.Item;
import io.trailbridge.localbq.syntax.Query.JoinType;
import io.trailbridge.localbq.syntax.Query.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses queries. */
final class QueryParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;

  QueryParser(Tokens tokens) {
    this.tokens = tokens;
    this.expressions = new ExpressionParser(tokens, this);
  }

  Expr expression() {
    return expressions.expression();
  }

  /** Whether the parenthesis that comes next holds a query, and not an expression or a join. */
  boolean atSubquery() {
    return opensQuery(0);
  }

  private boolean opensQuery(int ahead) {
    int opened = 0;
    while (tokens.peek(ahead + opened).is("(")) {
      opened++;
    }
    int at = ahead + opened;
    if (opened == 0 || !(tokens.peek(at).is("SELECT") || tokens.peek(at).is("WITH"))) {
      return false;
    }
    // In ((SELECT 1) + 1) the outer parenthesis holds an expression: see what follows the inner.
    for (int depth = opened; opened > 1 && tokens.peek(at).sort() != Token.Sort.END; at++) {
      depth += tokens.peek(at).is("(") ? 1 : tokens.peek(at).is(")") ? -1 : 0;
      if (depth < opened) {
        opened = depth;
        if (Stream.of(")", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT")
            .noneMatch(tokens.peek(at + 1)::is)) {
          return false;
        }
      }
    }
    return true;
  }

  Query query() {
    return tokens.nested(() -> tokens.accept("WITH") ? with() : ordered());
  }

  private Query with() {
    tokens.refuse("RECURSIVE");
    String name = tokens.name();
    tokens.expect("AS");
    Query definition = tokens.parenthesized(this::query);
    return new Query.With(
        name, definition, tokens.accept(",") ? tokens.nested(this::with) : ordered());
  }

  private Query ordered() {
    Query body = setOperation();
    List<Query.Order> order = orderBy();
    Long limit = tokens.accept("LIMIT") ? tokens.integer() : null;
    long offset = limit != null && tokens.accept("OFFSET") ? tokens.integer() : 0;
    return order.isEmpty() && limit == null ? body : new Query.Ordered(body, order, limit, offset);
  }

  private Query setOperation() {
    List<Query> operands = new ArrayList<>(List.of(operand()));
    String operator = null;
    while (tokens.at("UNION") || tokens.at("INTERSECT") || tokens.at("EXCEPT")) {
      String next = tokens.next().upper();
      if (!tokens.at("DISTINCT") && !(next.equals("UNION") && tokens.at("ALL"))) {
        throw tokens.expected(
            next.equals("UNION") ? "keyword ALL or keyword DISTINCT" : "keyword DISTINCT");
      }
      next += " " + tokens.next().upper();
      if (operator != null && !operator.equals(next)) {
        throw tokens.error(
            "Different set operations cannot be used in the same query without using parentheses"
                + " for grouping");
      }
      operator = next;
      operands.add(operand());
    }
    return operator == null ? operands.getFirst() : new Query.SetOperation(operator, operands);
  }

  private Query operand() {
    return tokens.at("(") ? tokens.parenthesized(this::query) : select();
  }

  private Query select() {
    tokens.expect("SELECT");
    boolean distinct = !tokens.accept("ALL") && tokens.accept("DISTINCT");
    tokens.refuse("AS");
    List<Item> items = new ArrayList<>();
    do {
      items.add(item());
    } while (tokens.accept(",") && !tokens.at("FROM") && !tokens.at(")") && !tokens.atEnd());
    Source from = tokens.accept("FROM") ? from() : null;
    Expr where = clause("WHERE");
    boolean all = tokens.accept("GROUP", "BY", "ALL");
    List<Expr> keys = List.of();
    if (tokens.accept("GROUP", "BY")) {
      tokens.refuse("ROLLUP", "CUBE", "GROUPING");
      keys = tokens.list(this::expression);
    }
    Query.Grouping grouping = new Query.Grouping(all, keys, clause("HAVING"));
    Expr qualify = clause("QUALIFY");
    Map<String, Expr.Window> windows = new LinkedHashMap<>();
    while (tokens.accept(windows.isEmpty() ? "WINDOW" : ",")) {
      String name = tokens.name();
      tokens.expect("AS");
      windows.put(name, window());
    }
    return new Query.Select(distinct, items, from, where, grouping, qualify, windows);
  }

  @Nullable Expr clause(String keyword) {
    return tokens.accept(keyword) ? expression() : null;
  }

  private Item item() {
    Expr value = tokens.accept("*") ? null : expression();
    if (value != null && !tokens.accept(".", "*")) {
      return new Item.Single(value, tokens.alias());
    }
    List<String> except = tokens.at("EXCEPT", "(") && tokens.accept("EXCEPT") ? names() : List.of();
    List<Item.Single> replace =
        tokens.accept("REPLACE")
            ? tokens.parenthesized(
                () -> tokens.list(() -> new Item.Single(expression(), tokens.alias())))
            : List.of();
    return new Item.Star(value, except, replace);
  }

  List<String> names() {
    return tokens.parenthesized(() -> tokens.list(tokens::name));
  }

  Source from() {
    return tokens.nested(this::joins);
  }

  private Source joins() {
    Source left = source();
    for (JoinType type = joinType(); type != null; type = joinType()) {
      tokens.deepen();
      Source right = source();
      Expr on = type == JoinType.CROSS ? null : clause("ON");
      List<String> using =
          type != JoinType.CROSS && on == null && tokens.accept("USING") ? names() : List.of();
      if (type != JoinType.CROSS
          && on == null
          && using.isEmpty()
          && !(right instanceof Source.Unnest)) {
        throw tokens.error(type + " JOIN must have an immediately following ON or USING clause");
      }
      left = new Source.Join(type, left, right, on, using);
    }
    return left;
  }

  private @Nullable JoinType joinType() {
    if (tokens.accept(",")) {
      return JoinType.CROSS;
    }
    for (JoinType type : JoinType.values()) {
      if (tokens.accept(type.name(), "JOIN")
          || (type.compareTo(JoinType.LEFT) >= 0 && tokens.accept(type.name(), "OUTER", "JOIN"))) {
        return type;
      }
    }
    return tokens.accept("JOIN") ? JoinType.INNER : null;
  }

  Source source() {
    if (atSubquery()) {
      return new Source.Derived(tokens.parenthesized(this::query), tokens.alias());
    }
    if (tokens.at("(")) {
      return tokens.parenthesized(this::from);
    }
    if (tokens.accept("UNNEST")) {
      Expr array = tokens.parenthesized(this::expression);
      String alias = tokens.alias();
      return new Source.Unnest(
          array,
          alias,
          tokens.accept("WITH", "OFFSET") ? requireNonNullElse(tokens.alias(), "offset") : null);
    }
    Source table = new Source.Named(tokens.path(), tokens.alias());
    tokens.refuse("FOR", "TABLESAMPLE");
    return table;
  }

  List<Query.Order> orderBy() {
    return tokens.accept("ORDER", "BY") ? tokens.list(this::order) : List.of();
  }

  private Query.Order order() {
    Expr key = expression();
    boolean descending = !tokens.accept("ASC") && tokens.accept("DESC");
    boolean nullsFirst =
        tokens.accept("NULLS", "FIRST") || (!tokens.accept("NULLS", "LAST") && !descending);
    return new Query.Order(key, descending, nullsFirst);
  }

  Expr.Window window() {
    if (!tokens.accept("(")) {
      return new Expr.Window(tokens.name(), List.of(), List.of(), "");
    }
    String base = tokens.atName() ? tokens.name() : null;
    List<Expr> partition =
        tokens.accept("PARTITION", "BY") ? tokens.list(this::expression) : List.of();
    List<Query.Order> order = orderBy();
    String frame = "";
    if (tokens.at("ROWS") || tokens.at("RANGE")) {
      frame = tokens.next().upper();
      if (tokens.accept("BETWEEN")) {
        frame += " BETWEEN " + boundary() + " AND";
        tokens.expect("AND");
      }
      frame += " " + boundary();
    }
    tokens.expect(")");
    return new Expr.Window(base, partition, order, frame);
  }

  private String boundary() {
    if (tokens.accept("CURRENT", "ROW")) {
      return "CURRENT ROW";
    }
    String distance = tokens.accept("UNBOUNDED") ? "UNBOUNDED" : Long.toString(tokens.integer());
    if (!tokens.at("PRECEDING") && !tokens.at("FOLLOWING")) {
      throw tokens.expected("keyword PRECEDING or keyword FOLLOWING");
    }
    return distance + " " + tokens.next().upper();
  }
}
