package io.trailbridge.localbq.translate;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Query;
import io.trailbridge.localbq.syntax.Query.JoinType;
import io.trailbridge.localbq.syntax.Query.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates FROM clauses. */
final class Sources {
  /**
   * A FROM item. Its SQL is made last, when it is known which columns the query uses.
   *
   * @param scans all the scans inside it
   * @param direct its scan, if it is just a table
   */
  record From(Supplier<String> sql, Names names, List<Scan> scans, @Nullable Scan direct) {
    void restrict(Filter filter) {
      scans.forEach(scan -> scan.restrict(filter));
    }

    String sqlWhere(String condition) {
      return direct == null ? sql.get() : direct.sqlWhere(condition).orElseGet(sql);
    }
  }

  private Sources() {}

  static From translate(Source source, Scope scope) {
    return switch (source) {
      case Source.Named named -> named(named, scope);
      case Source.Derived(Query query, String alias) -> derived(query, alias, scope);
      case Source.Unnest unnest -> unnest(unnest, scope);
      case Source.Join join -> join(join, scope);
    };
  }

  static From table(Source.Named source, Translation translation) {
    Scan scan = translation.scan(translation.environment().table(source.path()));
    Names names = Names.of(scan.columns(), scan.pseudoColumns());
    return new From(
        scan::sql,
        names.aliased(requireNonNullElse(source.alias(), source.path().getLast()), null),
        List.of(scan),
        scan);
  }

  private static From named(Source.Named source, Scope scope) {
    List<String> path = source.path();
    String alias = requireNonNullElse(source.alias(), path.getLast());
    Scope.Definition with = path.size() == 1 ? scope.definition(path.getFirst()) : null;
    if (with != null) {
      return derived(with.query(), alias, with.scope());
    }
    if (path.size() > 2 && path.get(path.size() - 2).equalsIgnoreCase("INFORMATION_SCHEMA")) {
      List<Table> tables =
          scope.translation().environment().tablesIn(path.subList(0, path.size() - 2));
      return of(
          InformationSchema.view(path.getLast(), tables, scope.translation()), alias, List.of());
    }
    return table(source, scope.translation());
  }

  private static From derived(Query query, @Nullable String alias, Scope scope) {
    List<Scan> scans = scope.translation().scans();
    int before = scans.size();
    Relation rows = Queries.translate(query, scope);
    return of(rows, alias, List.copyOf(scans.subList(before, scans.size())));
  }

  private static From of(Relation rows, @Nullable String alias, List<Scan> scans) {
    Names names = Names.of(Queries.settled(rows.columns()), List.of()).aliased(alias, null);
    return new From(() -> "(" + rows.sql() + ")", names, scans, null);
  }

  private static From unnest(Source.Unnest source, Scope scope) {
    Translation translation = scope.translation();
    Typed array =
        Operators.array(new Expressions(scope, "UNNEST").translate(source.array()), "UNNEST");
    String name = translation.newName();
    Column element =
        new Column(
            requireNonNullElse(source.alias(), ""),
            Typed.of(name, array.type().element()),
            List.of());
    List<Column> columns =
        element.value().kind() == Kind.STRUCT ? Expressions.fields(element) : List.of(element);
    Names names = Names.of(columns, List.of()).aliased(source.alias(), element);
    if (source.offset() != null) {
      Typed offset = Typed.of("(" + name + "_n - 1)", Type.INT64);
      names =
          names.join(Names.of(List.of(new Column(source.offset(), offset, List.of())), List.of()));
    }
    String sql =
        "unnest(%1$s) WITH ORDINALITY AS %2$s_t(%2$s, %2$s_n)".formatted(array.sql(), name);
    return new From(() -> sql, names, List.of(), null);
  }

  private static From join(Source.Join join, Scope scope) {
    JoinType type = join.type();
    From left = translate(join.left(), scope);
    From right =
        translate(
            join.right(),
            join.right() instanceof Source.Unnest ? scope.inner(left.names()) : scope);
    List<Typed> conditions = new ArrayList<>(List.of(Typed.literal(Kind.BOOL, true)));
    Names names =
        join.using().isEmpty()
            ? left.names().join(right.names())
            : using(join, left.names(), right.names(), scope.translation(), conditions);
    if (join.on() != null) {
      conditions.add(new Expressions(scope.inner(names), "JOIN ON clause").condition(join.on()));
    }
    Typed on = Operators.connect("AND", conditions);
    boolean keepsLeft = type == JoinType.LEFT || type == JoinType.FULL;
    boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
    left.restrict(keepsLeft ? Filter.Any.ROW : on.filter());
    right.restrict(keepsRight ? Filter.Any.ROW : on.filter());
    (keepsLeft ? right.scans() : List.<Scan>of()).forEach(Scan::becomeOptional);
    (keepsRight ? left.scans() : List.<Scan>of()).forEach(Scan::becomeOptional);
    return new From(
        () ->
            "(%s %s JOIN %s%s)"
                .formatted(
                    left.sql().get(),
                    type,
                    right.sql().get(),
                    type == JoinType.CROSS ? "" : " ON " + on.sql()),
        names,
        Stream.concat(left.scans().stream(), right.scans().stream()).toList(),
        null);
  }

  /** The names after a join with USING, whose comparisons it adds to the conditions. */
  private static Names using(
      Source.Join join, Names left, Names right, Translation translation, List<Typed> conditions) {
    List<Column> columns = new ArrayList<>();
    for (String name : join.using()) {
      Column one = left.column(name);
      Column other = right.column(name);
      if (one == null || other == null) {
        throw ServiceException.invalidQuery(
            "Column "
                + name
                + " in USING clause not found on "
                + (one == null ? "left" : "right")
                + " side of join");
      }
      List<Typed> pair = List.of(translation.use(one), translation.use(other));
      conditions.add(Operators.apply("=", pair));
      columns.add(
          switch (join.type()) {
            case FULL -> new Column(name, Functions.apply("COALESCE", pair), List.of());
            case RIGHT -> other;
            default -> one;
          });
    }
    Stream.concat(left.columns().stream(), right.columns().stream())
        .filter(column -> join.using().stream().noneMatch(column.name()::equalsIgnoreCase))
        .forEach(columns::add);
    return left.join(right, columns);
  }
}
