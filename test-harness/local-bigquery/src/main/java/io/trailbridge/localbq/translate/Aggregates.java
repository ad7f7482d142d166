package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Decimals;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.translate.Expressions.Allows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;

/** Translates one call of an aggregate or analytic function. */
final class Aggregates {
  private static final Set<String> AGGREGATE =
      Set.of(
          "COUNT",
          "COUNTIF",
          "SUM",
          "AVG",
          "MIN",
          "MAX",
          "ANY_VALUE",
          "MIN_BY",
          "MAX_BY",
          "LOGICAL_AND",
          "LOGICAL_OR",
          "BIT_AND",
          "BIT_OR",
          "BIT_XOR",
          "STRING_AGG",
          "ARRAY_AGG",
          "APPROX_COUNT_DISTINCT",
          "STDDEV",
          "STDDEV_POP",
          "STDDEV_SAMP",
          "VARIANCE",
          "VAR_POP",
          "VAR_SAMP");
  private static final Set<String> ANALYTIC =
      Set.of(
          "ROW_NUMBER",
          "RANK",
          "DENSE_RANK",
          "PERCENT_RANK",
          "CUME_DIST",
          "NTILE",
          "LAG",
          "LEAD",
          "FIRST_VALUE",
          "LAST_VALUE",
          "NTH_VALUE");

  private final Expr.Call call;
  private final String name;
  private final Expressions inner;
  private final List<Typed> arguments;
  private final String order;
  private final String over;

  Aggregates(Expressions outer, Expr.Call call) {
    Scope.Block block = outer.scope().block();
    Expr.Window window = call.window();
    int loose = block.loose.size();
    this.call = call;
    this.name = call.name();
    this.inner = outer.inside(window == null ? Allows.AGGREGATES : Allows.ANALYTICS, name);
    this.arguments = inner.translate(call.arguments());
    this.order = inner.orderBy(call.modifiers().order());
    this.over = window == null ? "" : over(resolved(window, inner.scope()));
    if (window != null) {
      block.analytics++;
    } else if (ANALYTIC.contains(name)) {
      throw ServiceException.invalidQuery(
          "Analytic function " + name + " cannot be called without an OVER clause");
    } else {
      block.aggregates++;
      block.forgetLooseFrom(loose);
    }
    outer.scope().translation().noteVariable();
  }

  static boolean handles(Expr.Call call) {
    return AGGREGATE.contains(call.name()) || ANALYTIC.contains(call.name());
  }

  Typed translate() {
    if (call.modifiers().distinct()) {
      Operators.checkGroupable(first().type(), "Aggregation with DISTINCT");
    }
    if ((!order.isEmpty() || call.modifiers().limit() != null) && !name.endsWith("_AGG")) {
      throw ServiceException.invalidQuery(
          "ORDER BY and LIMIT in arguments are not supported in " + name);
    }
    return switch (name) {
      case "COUNT" ->
          Typed.of(apply("count", arguments.isEmpty() ? "*" : only().sql()), Type.INT64);
      case "APPROX_COUNT_DISTINCT" ->
          Typed.of(apply("count", "DISTINCT " + only().sql()), Type.INT64);
      case "COUNTIF" ->
          Typed.of(apply("count", "CASE WHEN " + only(Type.BOOL) + " THEN 1 END"), Type.INT64);
      case "SUM" -> sum();
      case "AVG" -> average();
      case "MIN", "MAX" -> extreme();
      case "ANY_VALUE" -> Typed.of(apply(name, only().sql()), first().type());
      case "MIN_BY", "MAX_BY" -> {
        Operators.checkOrdered(counted(2, 2).getLast().type(), name);
        yield Typed.of(
            apply(name.equals("MIN_BY") ? "arg_min_null" : "arg_max_null", Typed.list(arguments)),
            first().type());
      }
      case "LOGICAL_AND", "LOGICAL_OR" ->
          Typed.of(apply(name.replace("LOGICAL", "bool"), only(Type.BOOL)), Type.BOOL);
      case "BIT_AND", "BIT_OR", "BIT_XOR" -> Typed.of(apply(name, only(Type.INT64)), Type.INT64);
      case "STRING_AGG" -> {
        String separator = counted(1, 2).size() == 1 ? "','" : argument(1, Type.STRING);
        yield Typed.of(
            "array_to_string(" + list(argument(0, Type.STRING)) + ", " + separator + ")",
            Type.STRING);
      }
      case "ARRAY_AGG" -> Typed.of(list(only().sql()), Type.arrayOf(first().type()));
      case "ROW_NUMBER", "RANK", "DENSE_RANK" ->
          Typed.of(apply(name, Typed.list(counted(0, 0))), Type.INT64);
      case "PERCENT_RANK", "CUME_DIST" ->
          Typed.of(apply(name, Typed.list(counted(0, 0))), Type.FLOAT64);
      case "NTILE" -> Typed.of(apply(name, only(Type.INT64)), Type.INT64);
      case "LAG", "LEAD" -> navigate(counted(1, 3));
      case "FIRST_VALUE", "LAST_VALUE" -> navigate(counted(1, 1));
      case "NTH_VALUE" -> navigate(counted(2, 2));
      default -> Typed.of(apply(name, only(Type.FLOAT64)), Type.FLOAT64);
    };
  }

  private Typed sum() {
    Typed value = only();
    if (!value.kind().isNumber()) {
      throw Coercions.noSignature("aggregate function " + name, arguments);
    }
    if (value.kind() != Kind.BIGNUMERIC) {
      return Typed.of(
          "CAST(" + apply("sum", value.sql()) + " AS " + Layout.type(value.type()) + ")",
          value.type());
    }
    int scale = Decimals.scale(Kind.BIGNUMERIC);
    Typed units =
        JavaCalls.call(
            "units",
            List.of(value),
            Type.STRING,
            a -> a.decimal(0).movePointRight(scale).toBigIntegerExact().toString());
    Typed total = Typed.of(apply("sum", "CAST(" + units.sql() + " AS BIGNUM)"), Type.STRING);
    return JavaCalls.call(
        "from units",
        List.of(total),
        value.type(),
        a -> Decimals.fit(new BigDecimal(new BigInteger(a.text(0)), scale), Kind.BIGNUMERIC));
  }

  private Typed average() {
    return only().kind().isDecimal()
        ? Functions.apply("/", List.of(sum(), Typed.of(apply("count", only().sql()), Type.INT64)))
        : Typed.of(apply("avg", only(Type.FLOAT64)), Type.FLOAT64);
  }

  private Typed extreme() {
    Typed value = only();
    Operators.checkOrdered(value.type(), name);
    String extreme = apply(name, value.sql());
    return Typed.of(
        value.kind() == Kind.FLOAT64
            ? "CASE WHEN isnan(%1$s) THEN %1$s ELSE %2$s END"
                .formatted(apply("max", value.sql()), extreme)
            : extreme,
        value.type());
  }

  private Typed navigate(List<Typed> given) {
    String sql =
        first().sql()
            + (given.size() > 1 ? ", " + argument(1, Type.INT64) : "")
            + (given.size() > 2 ? ", " + argument(2, first().type()) : "");
    return Typed.of(
        apply(name, sql + (call.modifiers().ignoreNulls() ? " IGNORE NULLS" : "")), first().type());
  }

  private String list(String value) {
    boolean skipNulls = name.equals("STRING_AGG") || call.modifiers().ignoreNulls();
    String list =
        "list("
            + distinct()
            + value
            + order
            + ")"
            + (skipNulls ? " FILTER (" + value + " IS NOT NULL)" : "")
            + over;
    Long limit = call.modifiers().limit();
    return limit == null ? list : "list_slice(" + list + ", 1, " + limit + ")";
  }

  private String apply(String function, String operands) {
    return function + "(" + distinct() + operands + ")" + over;
  }

  private String distinct() {
    return call.modifiers().distinct() ? "DISTINCT " : "";
  }

  private List<Typed> counted(int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      throw Coercions.noSignature("function " + name, arguments);
    }
    return arguments;
  }

  private Typed first() {
    return counted(1, Integer.MAX_VALUE).getFirst();
  }

  private Typed only() {
    return counted(1, 1).getFirst();
  }

  private String only(Type type) {
    return Coercions.coerce(only(), type, "The argument of " + name).sql();
  }

  private String argument(int index, Type type) {
    return Coercions.coerce(arguments.get(index), type, "Argument " + (index + 1) + " of " + name)
        .sql();
  }

  /** A window with what it takes from a named one. */
  static Expr.Window resolved(Expr.Window window, Scope scope) {
    if (window.base() == null) {
      return window;
    }
    Expr.Window base = scope.block().windows.get(window.base());
    if (base == null) {
      throw ServiceException.invalidQuery("Unrecognized window alias " + window.base());
    }

    return new Expr.Window(
        null,
        window.partition().isEmpty() ? base.partition() : window.partition(),
        window.order().isEmpty() ? base.order() : window.order(),
        window.frame().isEmpty() ? base.frame() : window.frame());
  }

  private String over(Expr.Window window) {
    List<Typed> keys = inner.translate(window.partition());
    for (Typed key : keys) {
      Operators.checkGroupable(key.type(), "PARTITION BY");
      if (key.kind() == Kind.FLOAT64) {
        throw ServiceException.invalidQuery(
            "Partitioning by expressions of type FLOAT64 is not allowed");
      }
    }
    boolean positional = ANALYTIC.contains(name) && !name.equals("ROW_NUMBER");
    if (positional && window.order().isEmpty()) {
      throw ServiceException.invalidQuery(
          "Window ORDER BY is required for analytic function " + name);
    }
    return " OVER (%s%s %s)"
        .formatted(
            keys.isEmpty() ? "" : "PARTITION BY " + Typed.list(keys),
            inner.orderBy(window.order()),
            window.frame());
  }
}
