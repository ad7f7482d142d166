package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Spelling;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves calls of scalar functions, and translates those that take arguments of any type. */
final class Functions {
  private static final String SAFE = "SAFE.";

  private Functions() {}

  static Typed call(Expr.Call call, Expressions expressions) {
    String name = call.name();
    Translation translation = expressions.scope().translation();
    List<Typed> arguments = TimeFunctions.arguments(call, expressions);
    if (name.equals("RAND") || name.equals("GENERATE_UUID")) {
      translation.noteVariable();
    }
    Typed result =
        name.matches("CURRENT_(DATE|TIME|DATETIME|TIMESTAMP)")
            ? TimeFunctions.current(name, translation.environment().now(), arguments)
            : apply(name, arguments);
    if (call.window() != null || !call.modifiers().equals(Expr.Modifiers.NONE)) {
      throw ServiceException.invalidQuery(
          "Function " + name + " is not an aggregate or analytic function");
    }
    return name.equals("DATE")
            && arguments.size() == 1
            && arguments.getFirst().form() instanceof Typed.Stored stored
        ? result.as(new Typed.Stored(stored.scan(), stored.field(), true))
        : result;
  }

  /** Applies a function, or an operator that is named by its symbol. */
  static Typed apply(String name, List<Typed> arguments) {
    String base = name.startsWith(SAFE) ? name.substring(SAFE.length()) : name;
    List<Overload> overloads = new ArrayList<>(MathFunctions.named(base));
    overloads.addAll(TextFunctions.named(base));
    overloads.addAll(TimeFunctions.named(base));
    // A DATE would coerce to the DATETIME overload, so one for its own type must come first.
    if (!arguments.isEmpty() && arguments.getFirst().kind() == Kind.DATE) {
      overloads.sort(Comparator.comparing(overload -> !overload.signature().startsWith("DATE ")));
    }
    for (Overload overload : overloads) {
      if (overload.accepts(arguments) && !takesNoFraction(overload, arguments)) {
        return overload.apply(name, arguments);
      }
    }
    Typed generic = arguments.isEmpty() ? null : generic(name, arguments);
    if (generic != null) {
      return generic;
    }
    if (overloads.isEmpty()) {
      throw ServiceException.invalidQuery(
          "Function not found: "
              + name
              + " with "
              + arguments.size()
              + " arguments; the local BigQuery may lack it");
    }
    throw Coercions.noSignature(
        (Character.isLetter(name.charAt(0)) ? "function " : "operator ") + name, arguments);
  }

  /** A CASE. The last result is the one for when no condition holds. */
  static Typed choose(List<Typed> conditions, List<Typed> given, String user) {
    List<Typed> results = Coercions.unify(given, user);
    StringBuilder sql = new StringBuilder("(CASE");
    for (int i = 0; i < conditions.size(); i++) {
      sql.append(" WHEN ")
          .append(Operators.bool(conditions.get(i), user).sql())
          .append(" THEN ")
          .append(results.get(i).sql());
    }
    return Typed.of(sql + " ELSE " + results.getLast().sql() + " END)", results.getLast().type());
  }

  /** A floating-point literal becomes a decimal only beside a decimal. */
  private static boolean takesNoFraction(Overload overload, List<Typed> arguments) {
    return overload.signature().contains("NUMERIC ")
        && arguments.stream().anyMatch(argument -> argument.kind() == Kind.FLOAT64)
        && arguments.stream().noneMatch(argument -> argument.kind().isDecimal());
  }

  private static @Nullable Typed generic(String name, List<Typed> arguments) {
    Typed first = arguments.getFirst();
    String user = "function " + name;
    int count = arguments.size();
    return switch (name) {
      case "IF" -> count == 3 ? choose(List.of(first), arguments.subList(1, 3), user) : null;
      case "IFNULL" -> count == 2 ? coalesce(arguments, user) : null;
      case "COALESCE" -> coalesce(arguments, user);
      case "NULLIF" -> {
        List<Typed> pair = Coercions.unify(arguments, user);
        yield count == 2
            ? choose(
                List.of(Operators.compare("=", first, pair.getLast())),
                List.of(Typed.NULL, pair.getFirst()),
                user)
            : null;
      }
      case "GREATEST", "LEAST" -> extreme(name, Coercions.unify(arguments, user));
      case "ERROR" ->
          count == 1
              ? Typed.of(
                      JavaCalls.raise(Coercions.coerce(first, Type.STRING, "The message").sql()),
                      Type.INT64)
                  .as(new Typed.Untyped())
              : null;
      case "CONCAT" -> concat(arguments);
      case "TO_JSON_STRING" -> count == 1 ? json(first, Type.STRING) : null;
      case "TO_JSON" -> count == 1 ? json(first, Kind.JSON.type()) : null;
      case "ARRAY_LENGTH" ->
          count == 1
              ? Typed.of("len(" + Operators.array(first, name).sql() + ")", Type.INT64)
              : null;
      default -> null;
    };
  }

  private static Typed coalesce(List<Typed> arguments, String user) {
    List<Typed> values = Coercions.unify(arguments, user);
    return Typed.of("coalesce(" + Typed.list(values) + ")", values.getFirst().type());
  }

  /**
   * Unlike DuckDB's, GoogleSQL's GREATEST and LEAST give NULL for any NULL, and NaN for any NaN.
   */
  private static Typed extreme(String name, List<Typed> values) {
    Type type = values.getFirst().type();
    Operators.checkOrdered(type, name);
    String list = Typed.list(values);
    String anyNull =
        values.stream().map(value -> value.sql() + " IS NULL").collect(joining(" OR "));
    String anyNan =
        type.is(Kind.FLOAT64)
            ? " WHEN isnan(greatest(%1$s)) THEN greatest(%1$s)".formatted(list)
            : "";
    return Typed.of(
        "(CASE WHEN %s THEN NULL%s ELSE %s(%s) END)".formatted(anyNull, anyNan, name, list), type);
  }

  /** BigQuery's CONCAT casts scalars to STRING, but does not mix them with BYTES. */
  private static Typed concat(List<Typed> arguments) {
    boolean bytes = arguments.stream().anyMatch(argument -> argument.kind() == Kind.BYTES);
    Type type = bytes ? Kind.BYTES.type() : Type.STRING;
    return Typed.of(
        arguments.stream()
            .map(part ->
                (bytes
                        ? Coercions.coerce(part, type, "An argument of CONCAT")
                        : Coercions.cast(part, type))
                    .sql())
            .collect(joining(" || ", "(", ")")),
        type);
  }

  private static Typed json(Typed value, Type result) {
    Typed text =
        JavaCalls.call(
            "TO_JSON", List.of(value), result, a -> Spelling.asJson(value.type(), a.get(0)));
    return Typed.of("coalesce(" + text.sql() + ", 'null')", result);
  }
}
