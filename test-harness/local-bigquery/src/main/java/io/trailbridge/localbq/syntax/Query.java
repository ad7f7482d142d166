package io.trailbridge.localbq.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query, or a part of one that gives rows. */
public sealed interface Query {
  /** {@code SELECT * FROM source}. */
  static Select allOf(Source source) {
    Item all = new Item.Star(null, List.of(), List.of());
    return new Select(
        false, List.of(all), source, null, new Grouping(false, List.of(), null), null, Map.of());
  }

  /** Whether it promises an order of rows. */
  default boolean isOrdered() {
    return switch (this) {
      case Ordered ordered -> !ordered.order().isEmpty();
      case With with -> with.body().isOrdered();
      case Select _, SetOperation _ -> false;
    };
  }

  record Select(
      boolean distinct,
      List<Item> items,
      @Nullable Source from,
      @Nullable Expr where,
      Grouping grouping,
      @Nullable Expr qualify,
      Map<String, Expr.Window> windows)
      implements Query {}

  /** An operator such as {@code UNION ALL} between two or more queries. */
  record SetOperation(String operator, List<Query> operands) implements Query {}

  record With(String name, Query definition, Query body) implements Query {}

  record Ordered(Query body, List<Order> order, @Nullable Long limit, long offset)
      implements Query {}

  record Order(Expr key, boolean descending, boolean nullsFirst) {}

  record Grouping(boolean all, List<Expr> keys, @Nullable Expr having) {}

  /** An entry of a SELECT list. */
  sealed interface Item {
    record Single(Expr value, @Nullable String alias) implements Item {
      /** The explicit or implicit alias, or empty. */
      public String name() {
        return alias != null
            ? alias
            : switch (value) {
              case Expr.Name name -> name.name();
              case Expr.Member member -> member.name();
              default -> "";
            };
      }
    }

    record Star(@Nullable Expr of, List<String> except, List<Single> replace) implements Item {}
  }

  /** An entry of a FROM clause. */
  sealed interface Source {
    record Named(List<String> path, @Nullable String alias) implements Source {}

    record Derived(Query query, @Nullable String alias) implements Source {}

    record Unnest(Expr array, @Nullable String alias, @Nullable String offset) implements Source {}

    record Join(JoinType type, Source left, Source right, @Nullable Expr on, List<String> using)
        implements Source {}
  }

  /** The ways to join. */
  enum JoinType {
    INNER,
    CROSS,
    LEFT,
    RIGHT,
    FULL
  }
}
