package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Query;
import io.trailbridge.localbq.syntax.Query.Item;
import io.trailbridge.localbq.translate.Expressions.Allows;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT. */
final class Selection {
  private final Query.Select select;
  private final Translation translation;
  private final Sources.@Nullable From from;
  private final Scope scope;
  private final Scope.Block block;
  private final Set<String> keys = new LinkedHashSet<>();

  Selection(Query.Select select, Scope outer) {
    this.select = select;
    this.translation = outer.translation();
    this.from = select.from() == null ? null : Sources.translate(select.from(), outer);
    this.scope = outer.inner(from == null ? Names.NONE : from.names());
    this.block = scope.block();
    select
        .windows()
        .forEach((name, window) -> block.windows.put(name, Aggregates.resolved(window, scope)));
  }

  Relation translate(List<Query.Order> order) {
    String where = where();
    select.grouping().keys().forEach(key -> groupBy(groupKey(key)));
    block.loose.clear();
    List<Column> items = new ArrayList<>();
    select.items().forEach(item -> items.addAll(item(item)));
    Names aliases = Names.of(items, List.of());
    String having = clause("HAVING", select.grouping().having(), Allows.AGGREGATES, aliases);
    String qualify = clause("QUALIFY", select.qualify(), Allows.ANALYTICS, aliases);
    String orderBy = Expressions.orderBy(order, key -> orderKey(key, items, aliases));
    check(items);

    boolean rowForRow =
        block.aggregates + block.analytics == 0 && keys.isEmpty() && !select.distinct();
    List<Column> columns = new ArrayList<>();
    StringJoiner list =
        new StringJoiner(", ", select.distinct() ? "SELECT DISTINCT " : "SELECT ", "");
    for (Column item : items) {
      Typed value = item.value();
      boolean keepsForm =
          value.form() instanceof Typed.Literal
              || value.form() instanceof Typed.Untyped
              || (rowForRow && value.form() instanceof Typed.Stored);
      Typed output = Typed.of(translation.newName(), value.type());
      columns.add(
          new Column(item.name(), keepsForm ? output.as(value.form()) : output, item.reads()));
      list.add(value.sql() + " AS " + output.sql());
    }
    String groupBy = keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
    String source = from == null ? "" : " FROM " + from.sqlWhere(where) + " WHERE " + where;
    return new Relation(list + source + groupBy + having + qualify + orderBy, columns);
  }

  private String where() {
    if (select.where() == null) {
      return "true";
    }
    if (from == null) {
      throw ServiceException.invalidQuery("Query without FROM clause cannot have a WHERE clause");
    }
    Typed condition = new Expressions(scope, "WHERE clause").condition(select.where());
    from.restrict(condition.filter());
    return condition.sql();
  }

  private Typed groupKey(Expr key) {
    List<Item> items = select.items();
    Expr meant = key;
    if (key instanceof Expr.Literal(Kind _, Long position)) {
      if (position < 1
          || position > items.size()
          || !(items.get(position.intValue() - 1) instanceof Item.Single item)) {
        throw ServiceException.invalidQuery(
            "GROUP BY " + position + " does not name an expression of the SELECT list");
      }
      meant = item.value();
    }
    for (Item item : items) {
      if (key instanceof Expr.Name(String name)
          && item instanceof Item.Single single
          && name.equalsIgnoreCase(single.name())) {
        meant = single.value();
      }
    }
    return new Expressions(scope, "GROUP BY").translate(meant);
  }

  private void groupBy(Typed key) {
    Operators.checkGroupable(key.type(), "GROUP BY");
    keys.add(key.sql());
    block.groupKeys.add(key.sql());
  }

  private List<Column> item(Item item) {
    int loose = block.loose.size();
    int functions = block.aggregates + block.analytics;
    Expressions expressions = new Expressions(scope, "SELECT list", Allows.ANALYTICS, Names.NONE);
    List<Column> columns =
        switch (item) {
          case Item.Single single -> List.of(single(single, expressions));
          case Item.Star star -> star(star, expressions);
        };
    if (select.grouping().all()
        && functions == block.aggregates + block.analytics
        && block.loose.size() > loose) {
      for (Column column : columns) {
        groupBy(column.value());
        translation.bill(column);
      }
      block.forgetLooseFrom(loose);
    }
    return columns;
  }

  private Column single(Item.Single item, Expressions expressions) {
    return translation.deferring(item.name(), () -> expressions.translate(item.value()));
  }

  private List<Column> star(Item.Star star, Expressions expressions) {
    if (star.of() == null && from == null) {
      throw ServiceException.invalidQuery("SELECT * must have a FROM clause");
    }
    int loose = block.loose.size();
    List<Column> columns =
        new ArrayList<>(
            star.of() == null
                ? scope.names().columns().stream()
                    .map(c -> translation.deferring(c.name(), () -> scope.use(c)))
                    .toList()
                : expressions.expand(star.of()));
    for (String name :
        Stream.concat(star.except().stream(), star.replace().stream().map(Item.Single::name))
            .toList()) {
      if (columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(name))) {
        throw ServiceException.invalidQuery(
            "Column " + name + " in SELECT * EXCEPT or REPLACE list does not exist");
      }
      block.loose.subList(loose, block.loose.size()).removeIf(name::equalsIgnoreCase);
    }
    columns.removeIf(column -> star.except().stream().anyMatch(column.name()::equalsIgnoreCase));
    for (Item.Single replacement : star.replace()) {
      columns.replaceAll(c ->
          c.name().equalsIgnoreCase(replacement.name()) ? single(replacement, expressions) : c);
    }
    return columns;
  }

  private String clause(String keyword, @Nullable Expr condition, Allows allows, Names aliases) {
    return condition == null
        ? ""
        : " "
            + keyword
            + " "
            + new Expressions(scope, keyword + " clause", allows, aliases)
                .condition(condition)
                .sql();
  }

  private Typed orderKey(Expr key, List<Column> items, Names aliases) {
    if (key instanceof Expr.Literal(Kind _, Long position)) {
      if (position < 1 || position > items.size()) {
        throw ServiceException.invalidQuery(
            "ORDER BY column number " + position + " is out of range");
      }
      return translation.use(items.get(position.intValue() - 1));
    }
    int loose = block.loose.size();
    Typed value =
        new Expressions(scope, "ORDER BY clause", Allows.ANALYTICS, aliases).translate(key);
    if (select.distinct()
        && block.loose.size() > loose
        && items.stream().noneMatch(item -> item.value().sql().equals(value.sql()))) {
      throw ServiceException.invalidQuery(
          "ORDER BY clause expression references column "
              + block.loose.getLast()
              + " which is not visible after SELECT DISTINCT");
    }
    return value;
  }

  private void check(List<Column> items) {
    boolean grouped = block.aggregates > 0 || !keys.isEmpty();
    if (items.isEmpty()) {
      throw ServiceException.invalidQuery("SELECT * expands to zero columns");
    }
    if (grouped && !block.loose.isEmpty()) {
      throw ServiceException.invalidQuery(
          "An expression references column "
              + block.loose.getFirst()
              + " which is neither grouped nor aggregated");
    }
    if (select.grouping().having() != null && !grouped) {
      throw ServiceException.invalidQuery(
          "The HAVING clause requires GROUP BY or aggregation to be present");
    }
    if (select.qualify() != null && block.analytics == 0) {
      throw ServiceException.invalidQuery(
          "The QUALIFY clause requires analytic function to be present");
    }
    if (select.distinct()) {
      for (Column item : items) {
        Operators.checkGroupable(item.value().type(), "SELECT DISTINCT");
        translation.bill(item);
      }
    }
  }
}
