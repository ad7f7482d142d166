package io.trailbridge.localbq.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates the expressions of one clause. */
final class Expressions {
  /** What a clause may hold beside scalar functions. Each level includes those before it. */
  enum Allows {
    SCALARS,
    AGGREGATES,
    ANALYTICS
  }

  private final Scope scope;
  private final Translation translation;
  private final String clause;
  private final Allows allows;
  private final Names aliases;

  Expressions(Scope scope, String clause) {
    this(scope, clause, Allows.SCALARS, Names.NONE);
  }

  /** The aliases are those of the SELECT list, which hide columns of the same name. */
  Expressions(Scope scope, String clause, Allows allows, Names aliases) {
    this.scope = scope;
    this.translation = scope.translation();
    this.clause = clause;
    this.allows = allows;
    this.aliases = aliases;
  }

  Scope scope() {
    return scope;
  }

  /** The translator for the arguments of an aggregate or analytic function, if one is allowed. */
  Expressions inside(Allows function, String name) {
    if (allows.compareTo(function) < 0) {
      throw ServiceException.invalidQuery(
          "%s function %s not allowed in %s"
              .formatted(function == Allows.AGGREGATES ? "Aggregate" : "Analytic", name, clause));
    }
    return function == Allows.AGGREGATES
        ? new Expressions(scope, "an aggregate function")
        : new Expressions(scope, "an analytic function", Allows.AGGREGATES, aliases);
  }

  List<Typed> translate(List<Expr> expressions) {
    List<Typed> values = new ArrayList<>();
    for (Expr expression : expressions) {
      values.add(translate(expression));
    }
    return values;
  }

  Typed translate(Expr expression) {
    int loose = scope.block().loose.size();
    int variables = translation.variables();
    Typed value = dispatch(expression);
    if (scope.block().groupKeys.contains(value.sql())) {
      scope.block().forgetLooseFrom(loose);
    }
    return variables == translation.variables() && value.form() instanceof Typed.Computed
        ? value.as(new Typed.Constant())
        : value;
  }

  /**
   * A condition that keeps rows, where FALSE and NULL are alike. That lets GoogleSQL's idiom for
   * equal-or-both-NULL become an operator on which DuckDB can hash.
   */
  Typed condition(Expr expression) {
    if (expression instanceof Expr.Operator(String symbol, List<Expr> terms)
        && symbol.equals("AND")) {
      return Operators.connect("AND", terms.stream().map(this::condition).toList());
    }
    Typed value = Coercions.coerce(translate(expression), Type.BOOL, clause);
    if (!(expression instanceof Expr.Operator(String or, List<Expr> terms)
        && or.equals("OR")
        && terms.getFirst() instanceof Expr.Operator(String equals, List<Expr> pair)
        && equals.equals("=")
        && terms.size() > 1
        && isBoth(terms.get(1), pair, side -> new Expr.Operator("IS NULL", List.of(side))))) {
      return value;
    }
    Typed left = translate(pair.getFirst());
    Typed right = translate(pair.getLast());
    Function<Expr, Expr> isNan =
        side -> new Expr.Call("IS_NAN", List.of(side), Expr.Modifiers.NONE, null);
    if (left.kind() == Kind.STRUCT
        || !terms.stream().skip(2).allMatch(term -> isBoth(term, pair, isNan))) {
      return value;
    }
    String hashable = Operators.same(left, right).sql();
    return Typed.condition(
        left.kind() == Kind.FLOAT64 ? "(" + hashable + " AND " + value.sql() + ")" : hashable,
        value.filter());
  }

  /** The fields of {@code expression.*}. */
  List<Column> expand(Expr expression) {
    Names.Range range = range(expression);
    if (range != null && expression instanceof Expr.Name(String name)) {
      return range.names().columns().stream()
          .map(c -> translation.deferring(c.name(), () -> scope.owner(name).use(c)))
          .toList();
    }
    Column struct = translation.deferring("", () -> translate(expression));
    if (struct.value().kind() != Kind.STRUCT) {
      throw ServiceException.invalidQuery(
          "Dot-star is not supported for type " + struct.value().type());
    }
    return fields(struct);
  }

  /** The fields of a STRUCT. Each field of a stored RECORD bills only its own leaf. */
  static List<Column> fields(Column struct) {
    List<Type.Member> members = struct.value().type().members();
    List<Scan.Read> reads = List.copyOf(struct.reads());
    boolean stored =
        struct.value().form() instanceof Typed.Stored && reads.size() == members.size();
    return IntStream.range(0, members.size())
        .mapToObj(i ->
            new Column(
                members.get(i).name(),
                struct.value().member(i),
                stored ? List.of(reads.get(i)) : reads))
        .toList();
  }

  String orderBy(List<Query.Order> order) {
    return orderBy(order, this::translate);
  }

  static String orderBy(List<Query.Order> order, Function<Expr, Typed> keys) {
    StringJoiner sql = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (Query.Order item : order) {
      Typed key = keys.apply(item.key());
      Operators.checkOrdered(key.type(), "ORDER BY");
      String direction =
          (item.descending() ? " DESC" : " ASC")
              + (item.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
      if (key.kind() == Kind.FLOAT64) {
        sql.add("NOT isnan(" + key.sql() + ")" + direction);
      }
      sql.add(key.sql() + direction);
    }
    return sql.toString();
  }

  private Typed dispatch(Expr expression) {
    return switch (expression) {
      case Expr.Literal(Kind kind, Object value) -> Typed.literal(kind, value);
      case Expr.Null _ -> Typed.NULL;
      case Expr.Default _ ->
          throw ServiceException.invalidQuery("DEFAULT is not allowed in " + clause);
      case Expr.RowCount _ ->
          Typed.of("CAST(" + translation.environment().rowCount() + " AS BIGINT)", Type.INT64);
      case Expr.Name(String name) -> named(name);
      case Expr.Member member -> member(member);
      case Expr.Operator(String symbol, List<Expr> operands) when symbol.equals("IS NULL") ->
          isNull(operands.getFirst());
      case Expr.Operator(String symbol, List<Expr> operands) ->
          Operators.apply(symbol, translate(operands));
      case Expr.Call call ->
          Aggregates.handles(call)
              ? new Aggregates(this, call).translate()
              : Functions.call(call, this);
      case Expr.Cast(Expr value, Type type, boolean safe) ->
          (safe
                  ? Coercions.safeCast(translate(value), type)
                  : Coercions.cast(translate(value), type))
              .as(new Typed.Computed());
      case Expr.Case choice -> choice(choice);
      case Expr.Interval _ ->
          throw ServiceException.unsupported("INTERVAL outside functions such as DATE_ADD");
      case Expr.ArrayOf(Type type, List<Expr> elements) -> array(type, translate(elements));
      case Expr.StructOf(Type type, List<Query.Item.Single> fields) -> {
        Typed struct =
            Typed.struct(
                fields.stream().map(Query.Item.Single::name).toList(),
                translate(fields.stream().map(Query.Item.Single::value).toList()));
        yield type == null ? struct : Coercions.coerce(struct, type, "STRUCT constructor");
      }
      case Expr.Subquery(Expr.Use use, Query query) ->
          subquery(use, Queries.translate(query, scope));
      case Expr.InQuery(Expr value, Query query) -> {
        Relation rows = Queries.translate(query, scope);
        yield Operators.inQuery(translate(value), onlyColumn(rows), rows.sql());
      }
    };
  }

  /** The FROM item that an expression is the alias of, if any. */
  private Names.@Nullable Range range(Expr expression) {
    return expression instanceof Expr.Name(String name)
            && (aliases.column(name) == null || scope.names().range(name) != null)
        ? scope.owner(name).names().range(name)
        : null;
  }

  private Typed named(String name) {
    Column alias = aliases.column(name);
    if (alias != null) {
      return translation.use(alias);
    }
    Scope owner = scope.owner(name);
    Names.Range range = owner.names().range(name);
    if (range == null) {
      return owner.use(requireNonNull(owner.names().column(name)));
    }
    if (range.element() != null) {
      return owner.use(range.element());
    }
    List<Column> row = range.names().columns();
    return Typed.struct(
        row.stream().map(Column::name).toList(), row.stream().map(owner::use).toList());
  }

  private Typed member(Expr.Member member) {
    Names.Range range = range(member.of());
    if (range != null && member.of() instanceof Expr.Name(String alias)) {
      Column column = range.names().column(member.name());
      if (column == null) {
        throw ServiceException.invalidQuery("Name " + member.name() + " not found inside " + alias);
      }
      return scope.owner(alias).use(column);
    }
    Column struct = translation.deferring("", () -> translate(member.of()));
    Column field =
        struct.value().kind() == Kind.STRUCT
            ? Names.of(fields(struct), List.of()).column(member.name())
            : null;
    if (field == null) {
      throw ServiceException.invalidQuery(
          "Cannot access field "
              + member.name()
              + " on a value with type "
              + struct.value().type());
    }
    return translation.use(field);
  }

  /** Asking whether a RECORD is NULL reads one of its leaves, not all. */
  private Typed isNull(Expr operand) {
    Column value = translation.deferring("", () -> translate(operand));
    if (!value.reads().isEmpty()) {
      Typed _ =
          translation.use(value.value().kind() == Kind.STRUCT ? fields(value).getFirst() : value);
    }
    return Operators.apply("IS NULL", List.of(value.value()));
  }

  private Typed choice(Expr.Case choice) {
    List<Typed> results = translate(choice.results());
    results.add(translate(choice.otherwise()));
    return Functions.choose(translate(choice.conditions()), results, "operator CASE");
  }

  private Typed array(@Nullable Type declared, List<Typed> elements) {
    if (elements.isEmpty()) {
      Type type = requireNonNullElse(declared, Type.arrayOf(Type.INT64));
      Typed empty = Typed.of("CAST([] AS " + Layout.type(type) + ")", type);
      return declared == null ? empty.as(new Typed.Untyped()) : empty;
    }
    List<Typed> values =
        declared == null
            ? Coercions.unify(elements, "an array constructor")
            : elements.stream()
                .map(e -> Coercions.coerce(e, declared.element(), "Array element"))
                .toList();
    return Typed.of("[" + Typed.list(values) + "]", Type.arrayOf(values.getFirst().type()));
  }

  private Typed subquery(Expr.Use use, Relation rows) {
    translation.noteVariable();
    return switch (use) {
      case EXISTS -> Typed.of("(EXISTS (" + rows.sql() + "))", Type.BOOL);
      case SCALAR -> Typed.of("(" + rows.sql() + ")", onlyColumn(rows).type());
      case ARRAY -> Typed.of("ARRAY(" + rows.sql() + ")", Type.arrayOf(onlyColumn(rows).type()));
    };
  }

  private Typed onlyColumn(Relation rows) {
    if (rows.columns().size() != 1) {
      throw ServiceException.invalidQuery(
          "A subquery in an expression cannot have more than one column");
    }
    return translation.use(rows.columns().getFirst()).as(new Typed.Computed());
  }

  private static boolean isBoth(Expr term, List<Expr> pair, Function<Expr, Expr> test) {
    List<Expr> tests = pair.stream().map(test).toList();
    return term.equals(new Expr.Operator("AND", tests))
        || term.equals(new Expr.Operator("AND", tests.reversed()));
  }
}
