package io.trailbridge.localbq.translate;

import static io.trailbridge.localbq.translate.Overload.inJava;
import static io.trailbridge.localbq.translate.Overload.inSql;

import io.trailbridge.localbq.model.Decimals;
import io.trailbridge.localbq.model.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Arithmetic and bit operators, and mathematical functions. */
final class MathFunctions {
  private static final List<Kind> DECIMALS = List.of(Kind.NUMERIC, Kind.BIGNUMERIC);
  private static final String INTEGERS = "INT64 INT64 > INT64";
  private static final int MOST_PLACES = 400;

  private MathFunctions() {}

  static List<Overload> named(String name) {
    return switch (name) {
      case "+", "SAFE_ADD" -> arithmetic("+", BigDecimal::add, Double::sum);
      case "-", "SAFE_SUBTRACT" -> arithmetic("-", BigDecimal::subtract, (a, b) -> a - b);
      case "*", "SAFE_MULTIPLY" -> arithmetic("*", BigDecimal::multiply, (a, b) -> a * b);
      case "/", "SAFE_DIVIDE" -> division();
      case "DIV" ->
          with(
              inSql(INTEGERS, "$1 // $2"), decimals((a, b) -> a.divideToIntegralValue(nonZero(b))));
      case "MOD" -> with(inSql(INTEGERS, "$1 % $2"), decimals((a, b) -> a.remainder(nonZero(b))));
      case "IEEE_DIVIDE" ->
          List.of(inJava("FLOAT64 FLOAT64 > FLOAT64", a -> a.real(0) / a.real(1)));
      case "&", "|" -> List.of(inSql(INTEGERS, "$1 " + name + " $2"));
      case "^" -> List.of(inSql(INTEGERS, "xor($1, $2)"));
      case "UNARY ~" -> List.of(inSql("INT64 > INT64", "~ $1"));
      case "<<" ->
          List.of(inJava(INTEGERS, a -> shift(a) >= Long.SIZE ? 0L : a.integer(0) << shift(a)));
      case ">>" ->
          List.of(inJava(INTEGERS, a -> shift(a) >= Long.SIZE ? 0L : a.integer(0) >>> shift(a)));
      case "BIT_COUNT" -> List.of(inSql("INT64 > INT64", "CAST(bit_count($1) AS BIGINT)"));
      case "UNARY +" -> unary("$1", UnaryOperator.identity(), x -> x);
      case "UNARY -", "SAFE_NEGATE" -> unary("- $1", BigDecimal::negate, x -> -x);
      case "ABS" -> unary("abs($1)", BigDecimal::abs, Math::abs);
      case "SIGN" ->
          unary("CAST(sign($1) AS BIGINT)", x -> BigDecimal.valueOf(x.signum()), Math::signum);
      case "ROUND" -> rounding(" INT64?", RoundingMode.HALF_UP);
      case "TRUNC" -> rounding(" INT64?", RoundingMode.DOWN);
      case "CEIL", "CEILING" -> rounding("", RoundingMode.CEILING);
      case "FLOOR" -> rounding("", RoundingMode.FLOOR);
      case "SQRT" -> real(Math::sqrt);
      case "EXP" -> real(Math::exp);
      case "LN", "LOG" -> real(Math::log);
      case "LOG10" -> real(Math::log10);
      case "POW", "POWER" -> List.of(reals(Math::pow));
      case "IS_NAN" -> List.of(inSql("FLOAT64 > BOOL", "isnan($1)"));
      case "IS_INF" -> List.of(inSql("FLOAT64 > BOOL", "isinf($1)"));
      case "RAND" -> List.of(inSql("> FLOAT64", "random()"));
      case "GENERATE_ARRAY" ->
          List.of(
              inSql("INT64 INT64 > INT64[]", "generate_series($1, $2)"),
              inSql("INT64 INT64 INT64 > INT64[]", "generate_series($1, $2, $3)"));
      default -> List.of();
    };
  }

  private static List<Overload> arithmetic(
      String symbol, BinaryOperator<BigDecimal> exact, DoubleBinaryOperator real) {
    List<Overload> overloads = with(inSql(INTEGERS, "$1 " + symbol + " $2"), decimals(exact));
    overloads.add(reals(real));
    return overloads;
  }

  private static List<Overload> division() {
    JavaCalls.Body real =
        a -> {
          double divisor = ((Number) a.get(1)).doubleValue();
          if (divisor == 0) {
            throw new ArithmeticException("division by zero");
          }
          return finite(a, ((Number) a.get(0)).doubleValue() / divisor);
        };
    // Cut one digit past the widest scale, so that the quotient is rounded only once.
    List<Overload> overloads =
        with(
            inJava("INT64 INT64 > FLOAT64", real),
            decimals((a, b) -> a.divide(nonZero(b), 39, RoundingMode.DOWN)));
    overloads.add(inJava("FLOAT64 FLOAT64 > FLOAT64", real));
    return overloads;
  }

  private static List<Overload> unary(
      String integer, UnaryOperator<BigDecimal> exact, DoubleUnaryOperator real) {
    List<Overload> overloads =
        with(inSql("INT64 > INT64", integer), perDecimal("", a -> exact.apply(a.decimal(0))));
    overloads.addAll(real(real));
    return overloads;
  }

  private static List<Overload> rounding(String places, RoundingMode mode) {
    JavaCalls.Body real =
        a -> {
          double value = ((Number) a.get(0)).doubleValue();
          return Double.isFinite(value)
              ? round(new BigDecimal(value), a, mode).doubleValue()
              : value;
        };
    List<Overload> overloads =
        with(
            inJava("INT64" + places + " > FLOAT64", real),
            perDecimal(places, a -> round(a.decimal(0), a, mode)));
    overloads.add(inJava("FLOAT64" + places + " > FLOAT64", real));
    return overloads;
  }

  private static BigDecimal round(BigDecimal value, Arguments a, RoundingMode mode) {
    return value.setScale(Math.clamp(a.integer(1, 0), -MOST_PLACES, MOST_PLACES), mode);
  }

  private static List<Overload> decimals(BinaryOperator<BigDecimal> operator) {
    return perDecimal(" SAME", a -> operator.apply(a.decimal(0), a.decimal(1)));
  }

  private static List<Overload> perDecimal(String more, Function<Arguments, BigDecimal> body) {
    return DECIMALS.stream()
        .map(kind ->
            inJava(
                ("SAME" + more + " > SAME").replace("SAME", kind.name()),
                a -> Decimals.fit(body.apply(a), kind)))
        .toList();
  }

  private static List<Overload> real(DoubleUnaryOperator function) {
    return List.of(inJava("FLOAT64 > FLOAT64", a -> finite(a, function.applyAsDouble(a.real(0)))));
  }

  private static Overload reals(DoubleBinaryOperator operator) {
    return inJava(
        "FLOAT64 FLOAT64 > FLOAT64", a -> finite(a, operator.applyAsDouble(a.real(0), a.real(1))));
  }

  private static List<Overload> with(Overload first, List<Overload> rest) {
    List<Overload> overloads = new ArrayList<>(rest);
    overloads.addFirst(first);
    return overloads;
  }

  private static double finite(Arguments a, double result) {
    if (!Double.isFinite(result)
        && a.values().stream().allMatch(v -> Double.isFinite(((Number) v).doubleValue()))) {
      throw new ArithmeticException("Floating point error or overflow with " + a.values());
    }
    return result;
  }

  private static BigDecimal nonZero(BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw new ArithmeticException("division by zero");
    }
    return divisor;
  }

  private static long shift(Arguments a) {
    if (a.integer(1) < 0) {
      throw new ArithmeticException("Bitwise shift by negative offset.");
    }
    return a.integer(1);
  }
}
