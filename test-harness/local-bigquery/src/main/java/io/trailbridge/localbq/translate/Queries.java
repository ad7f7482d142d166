package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Translates queries: WITH, set operations, ORDER BY and LIMIT. */
final class Queries {
  private Queries() {}

  static Relation translate(Query query, Scope scope) {
    return switch (query) {
      case Query.Select select -> new Selection(select, scope).translate(List.of());
      case Query.SetOperation(String operator, List<Query> operands) ->
          combine(operator, operands, scope);
      case Query.With(String name, Query definition, Query body) -> {
        // A definition must be valid even if nothing uses it, but then it reads nothing.
        List<Scan> scans = scope.translation().scans();
        int before = scans.size();
        Relation _ = translate(definition, scope);
        scans.subList(before, scans.size()).clear();
        yield translate(body, scope.defining(name, definition));
      }
      case Query.Ordered ordered -> order(ordered, scope);
    };
  }

  /** A query's columns as an enclosing query sees them: NULL and literals no longer coerce. */
  static List<Column> settled(List<Column> columns) {
    return columns.stream()
        .map(c -> c.value().form() instanceof Typed.Stored ? c : opaque(c))
        .toList();
  }

  /** A column whose filters cannot be pushed down to its table. */
  static Column opaque(Column column) {
    return new Column(column.name(), column.value().as(new Typed.Computed()), column.reads());
  }

  private static Relation order(Query.Ordered query, Scope scope) {
    Query.Select select =
        query.body() instanceof Query.Select own
            ? own
            : Query.allOf(new Query.Source.Derived(query.body(), null));
    Relation rows = new Selection(select, scope).translate(query.order());
    return query.limit() == null
        ? rows
        : new Relation(
            rows.sql() + " LIMIT " + query.limit() + " OFFSET " + query.offset(),
            rows.columns().stream().map(Queries::opaque).toList());
  }

  private static Relation combine(String operator, List<Query> queries, Scope scope) {
    List<Relation> operands = queries.stream().map(query -> translate(query, scope)).toList();
    int width = operands.getFirst().columns().size();
    if (operands.stream().anyMatch(operand -> operand.columns().size() != width)) {
      throw ServiceException.invalidQuery(
          "Queries in " + operator + " have mismatched column count");
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int position = i;
      columns.add(
          combined(
              operator,
              operands.stream().map(o -> o.columns().get(position)).toList(),
              scope.translation()));
    }
    StringJoiner sql = new StringJoiner(" " + operator.replace(" DISTINCT", "") + " ");
    for (Relation operand : operands) {
      sql.add(
          IntStream.range(0, width)
              .mapToObj(i -> {
                Typed result = columns.get(i).value();
                return Coercions.convert(operand.columns().get(i).value(), result.type()).sql()
                    + " AS "
                    + result.sql();
              })
              .collect(joining(", ", "SELECT ", " FROM (" + operand.sql() + ")")));
    }
    return new Relation(sql.toString(), columns);
  }

  private static Column combined(String operator, List<Column> inputs, Translation translation) {
    List<Typed> values = inputs.stream().map(Column::value).toList();
    Type type =
        Coercions.supertype(values)
            .orElseThrow(() ->
                ServiceException.invalidQuery(
                    "Column %s in %s has incompatible types: %s"
                        .formatted(
                            inputs.getFirst().name(),
                            operator,
                            values.stream().map(Typed::type).toList())));
    Column column =
        new Column(
            inputs.getFirst().name(),
            Typed.of(translation.newName(), type),
            inputs.stream().flatMap(input -> input.reads().stream()).toList());
    if (operator.endsWith("DISTINCT")) {
      Operators.checkGroupable(type, operator);
      translation.bill(column);
    }
    return column;
  }
}
