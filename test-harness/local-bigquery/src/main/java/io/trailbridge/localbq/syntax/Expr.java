package io.trailbridge.localbq.syntax;

import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. */
public sealed interface Expr {
  /** A literal. The value of a FLOAT64 is a BigDecimal, so that it can become an exact decimal. */
  record Literal(Kind kind, Object value) implements Expr {}

  record Null() implements Expr {}

  /** The keyword DEFAULT in a list of values. */
  record Default() implements Expr {}

  record RowCount() implements Expr {}

  record Name(String name) implements Expr {}

  record Member(Expr of, String name) implements Expr {}

  /** An operator in upper case, such as {@code +}, {@code IS NULL} or {@code IN}. */
  record Operator(String symbol, List<Expr> operands) implements Expr {
    static Operator of(String symbol, Expr... operands) {
      return new Operator(symbol, List.of(operands));
    }
  }

  /** A function call. {@code COUNT(*)} has no arguments. */
  record Call(String name, List<Expr> arguments, Modifiers modifiers, @Nullable Window window)
      implements Expr {}

  record Cast(Expr value, Type type, boolean safe) implements Expr {}

  record Case(List<Expr> conditions, List<Expr> results, Expr otherwise) implements Expr {}

  record Interval(Expr amount, String part) implements Expr {}

  record ArrayOf(@Nullable Type type, List<Expr> elements) implements Expr {}

  record StructOf(@Nullable Type type, List<Query.Item.Single> fields) implements Expr {}

  record Subquery(Use use, Query query) implements Expr {}

  record InQuery(Expr value, Query query) implements Expr {}

  /** How a subquery becomes a value. */
  enum Use {
    SCALAR,
    EXISTS,
    ARRAY
  }

  /** What an aggregate or navigation function takes beside its arguments. */
  record Modifiers(
      boolean distinct, boolean ignoreNulls, List<Query.Order> order, @Nullable Long limit) {
    public static final Modifiers NONE = new Modifiers(false, false, List.of(), null);
  }

  /** A window. Its frame is already in standard SQL, or is empty. */
  record Window(
      @Nullable String base, List<Expr> partition, List<Query.Order> order, String frame) {}
}
