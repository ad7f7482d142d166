package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import java.util.List;
import java.util.stream.IntStream;

/** GoogleSQL's operators. */
final class Operators {
  private Operators() {}

  static Typed apply(String symbol, List<Typed> operands) {
    Typed first = operands.getFirst();
    Typed last = operands.getLast();
    return switch (symbol) {
      case "AND", "OR" -> connect(symbol, operands);
      case "NOT" -> not(bool(first, "operator NOT"));
      case "=", "!=", "<", "<=", ">", ">=" -> compare(symbol, first, last);
      case "IS NOT DISTINCT FROM" -> same(first, last);
      case "IS NULL" ->
          Typed.condition("(" + first.sql() + " IS NULL)", test(first, symbol, Typed.NULL));
      case "IS TRUE", "IS FALSE" ->
          Typed.of("(" + bool(first, "operator " + symbol).sql() + " " + symbol + ")", Type.BOOL);
      case "BETWEEN" ->
          connect(
              "AND", List.of(compare(">=", first, operands.get(1)), compare("<=", first, last)));
      case "IN" -> among(comparable(operands, "IN"));
      case "IN UNNEST" -> {
        String name = "element";
        Typed element = Typed.of(name, array(last, symbol).type().element());
        yield inQuery(first, element, "SELECT unnest(" + last.sql() + ") AS " + name);
      }
      case "OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL" -> element(symbol, first, last);
      case "||" -> Functions.apply("CONCAT", operands);
      default -> Functions.apply(symbol, operands);
    };
  }

  static Typed bool(Typed value, String place) {
    if (!Coercions.coerces(value, Type.BOOL)) {
      throw Coercions.noSignature(place, List.of(value));
    }
    return Coercions.convert(value, Type.BOOL);
  }

  static Typed connect(String connective, List<Typed> operands) {
    List<Filter> filters = operands.stream().map(Typed::filter).toList();
    return Typed.condition(
        operands.stream()
            .map(o -> bool(o, "operator " + connective).sql())
            .collect(joining(" " + connective + " ", "(", ")")),
        connective.equals("AND") ? Filter.and(filters) : Filter.or(filters));
  }

  static Typed compare(String symbol, Typed one, Typed other) {
    List<Typed> pair = comparable(List.of(one, other), symbol);
    Typed left = pair.getFirst();
    Typed right = pair.getLast();
    if (left.kind() == Kind.STRUCT) {
      if (!symbol.endsWith("=") || symbol.startsWith("<") || symbol.startsWith(">")) {
        throw Coercions.noSignature("operator " + symbol, pair);
      }
      Typed equal =
          connect(
              "AND",
              IntStream.range(0, left.type().members().size())
                  .mapToObj(i -> compare("=", left.member(i), right.member(i)))
                  .toList());
      return symbol.equals("=") ? equal : not(equal);
    }
    String sql = "(" + left.sql() + " " + symbol + " " + right.sql() + ")";
    if (left.kind() == Kind.FLOAT64) {
      // DuckDB's NaN equals itself and is above every number; GoogleSQL's compares with nothing.
      String unordered =
          "coalesce(isnan(%1$s) AND %2$s IS NOT NULL OR isnan(%2$s) AND %1$s IS NOT NULL, false)"
              .formatted(left.sql(), right.sql());
      sql = "(" + sql + (symbol.equals("!=") ? " OR " : " AND NOT ") + unordered + ")";
    }
    String mirrored = symbol.startsWith("<") ? symbol.replace('<', '>') : symbol.replace('>', '<');
    return Typed.condition(
        sql, Filter.and(List.of(test(left, symbol, right), test(right, mirrored, left))));
  }

  static Typed same(Typed one, Typed other) {
    List<Typed> pair = comparable(List.of(one, other), "IS DISTINCT FROM");
    return Typed.of(
        "(" + pair.getFirst().sql() + " IS NOT DISTINCT FROM " + pair.getLast().sql() + ")",
        Type.BOOL);
  }

  /** Whether a value is in the column that a query gives. */
  static Typed inQuery(Typed value, Typed column, String query) {
    List<Typed> pair = comparable(List.of(value, column), "IN");
    String sql =
        "(%s IN (SELECT %s FROM (%s)))"
            .formatted(pair.getFirst().sql(), pair.getLast().sql(), query);
    return Typed.of(exceptNan(pair.getFirst(), sql), Type.BOOL);
  }

  /** Refuses a value that cannot be grouped, which is one that cannot be compared for equality. */
  static void checkGroupable(Type type, String place) {
    if (type.is(Kind.INTERVAL)) {
      throw ServiceException.unsupported("comparing or grouping INTERVAL values");
    }
    if (type.is(Kind.STRUCT)) {
      type.members().forEach(member -> checkGroupable(member.type(), place));
    } else if (!type.kind().isOrdered()) {
      throw ServiceException.invalidQuery(place + " is not defined for arguments of type " + type);
    }
  }

  static void checkOrdered(Type type, String place) {
    if (!type.kind().isOrdered()) {
      throw ServiceException.invalidQuery(place + " does not support expressions of type " + type);
    }
  }

  static Typed array(Typed value, String place) {
    if (value.kind() != Kind.ARRAY) {
      throw ServiceException.invalidQuery(
          "Values referenced in " + place + " must be arrays, not " + value.type());
    }
    return value;
  }

  private static Typed not(Typed condition) {
    boolean nullTest = condition.filter() instanceof Filter.Test test && test.isNullTest();
    return Typed.condition(
        "(NOT " + condition.sql() + ")",
        nullTest ? ((Filter.Test) condition.filter()).notNull() : Filter.Any.ROW);
  }

  private static Typed among(List<Typed> operands) {
    Typed value = operands.getFirst();
    List<Typed> list = operands.subList(1, operands.size());
    if (value.kind() == Kind.STRUCT) {
      return connect("OR", list.stream().map(element -> compare("=", value, element)).toList());
    }
    return Typed.condition(
        exceptNan(value, "(" + value.sql() + " IN (" + Typed.list(list) + "))"),
        Filter.or(list.stream().map(element -> test(value, "=", element)).toList()));
  }

  private static String exceptNan(Typed value, String condition) {
    return value.kind() == Kind.FLOAT64
        ? "(" + condition + " AND NOT isnan(" + value.sql() + "))"
        : condition;
  }

  private static Typed element(String symbol, Typed array, Typed index) {
    Type type = array(array, symbol).type().element();
    String position =
        Coercions.coerce(index, Type.INT64, "An array position").sql()
            + (symbol.endsWith("OFFSET") ? " + 1" : "");
    String outside =
        symbol.startsWith("SAFE") ? "NULL" : JavaCalls.raise("'Array index is out of bounds'");
    return Typed.of(
        "CASE WHEN %2$s NOT BETWEEN 1 AND len(%1$s) THEN %3$s ELSE list_extract(%1$s, %2$s) END"
            .formatted(array.sql(), position, outside),
        type);
  }

  private static List<Typed> comparable(List<Typed> operands, String symbol) {
    List<Typed> unified = Coercions.unify(operands, "operator " + symbol);
    checkGroupable(unified.getFirst().type(), "Operator " + symbol);
    return unified;
  }

  private static Filter test(Typed column, String operator, Typed constant) {
    return column.form() instanceof Typed.Stored stored
            && constant.isConstant()
            && !operator.equals("!=")
        ? new Filter.Test(stored, operator, constant.sql())
        : Filter.Any.ROW;
  }
}
