package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.translate.Typed.Stored;
import java.util.List;
import java.util.function.Predicate;

/** The part of a condition that can prune storage: comparisons of columns with constants. */
public sealed interface Filter {

  /** Rules out no row. */
  enum Any implements Filter {
    ROW
  }

  /** A comparison with a constant, or {@code IS NULL} or {@code IS NOT NULL} with none. */
  final class Test implements Filter {
    private final Stored column;
    private final String operator;
    private final String constant;

    Test(Stored column, String operator, String constant) {
      this.column = column;
      this.operator = operator;
      this.constant = constant;
    }

    boolean isNullTest() {
      return operator.equals("IS NULL");
    }

    Filter notNull() {
      return new Test(column, "IS NOT NULL", constant);
    }

    private String sql(String low, String high, String hasNull) {
      String from = column.dateOnly() ? "CAST(" + low + " AS DATE)" : low;
      String to = column.dateOnly() ? "CAST(" + high + " AS DATE)" : high;
      return switch (operator) {
        case "IS NULL" -> hasNull;
        case "=" -> "(%s <= %s AND %s >= %s)".formatted(from, constant, to, constant);
        case "<", "<=" -> "(" + from + " " + operator + " " + constant + ")";
        case ">", ">=" -> "(" + to + " " + operator + " " + constant + ")";
        default -> "(" + low + " IS NOT NULL)";
      };
    }
  }

  record And(List<Filter> terms) implements Filter {}

  record Or(List<Filter> terms) implements Filter {}

  static Filter and(List<Filter> terms) {
    List<Filter> known = terms.stream().filter(term -> !(term instanceof Any)).toList();
    return known.isEmpty() ? Any.ROW : new And(known);
  }

  /** With no terms, it rules out every row. */
  static Filter or(List<Filter> terms) {
    return terms.contains(Any.ROW) ? Any.ROW : new Or(terms);
  }

  /** What this says about one column of a scan. */
  default Filter on(Scan scan, Field field) {
    return keeping(
        test -> test.column.scan().equals(scan) && test.column.field().slot() == field.slot());
  }

  /** What this says of rows that an outer join may replace with NULLs. */
  default Filter withoutNullTests() {
    return keeping(test -> !test.isNullTest());
  }

  private Filter keeping(Predicate<Test> wanted) {
    return switch (this) {
      case Any _ -> this;
      case Test test -> wanted.test(test) ? this : Any.ROW;
      case And(List<Filter> terms) -> and(terms.stream().map(t -> t.keeping(wanted)).toList());
      case Or(List<Filter> terms) -> or(terms.stream().map(t -> t.keeping(wanted)).toList());
    };
  }

  /** SQL for whether a value between two bounds, or a NULL beside them, can pass. */
  default String admits(String low, String high, String hasNull) {
    return switch (this) {
      case Any _ -> "true";
      case Test test -> test.sql(low, high, hasNull);
      case And(List<Filter> terms) ->
          terms.stream().map(t -> t.admits(low, high, hasNull)).collect(joining(" AND ", "(", ")"));
      case Or(List<Filter> terms) ->
          terms.stream()
              .map(t -> " OR " + t.admits(low, high, hasNull))
              .collect(joining("", "(false", ")"));
    };
  }

  /** About how many separate ranges of values pass. */
  default int ranges() {
    return switch (this) {
      case Any _, Test _ -> 1;
      case And(List<Filter> terms) -> terms.stream().mapToInt(Filter::ranges).max().orElse(1);
      case Or(List<Filter> terms) -> terms.stream().mapToInt(Filter::ranges).sum();
    };
  }
}
