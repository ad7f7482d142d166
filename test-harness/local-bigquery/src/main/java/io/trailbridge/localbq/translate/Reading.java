package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A translated query.
 *
 * @param sql gives the columns in their stored form, under the names in {@code outputs}
 */
public record Reading(
    String sql,
    List<Type.Member> columns,
    List<String> outputs,
    List<Scan> scans,
    boolean ordered) {
  public static Reading of(Query query, Environment environment) {
    Translation translation = new Translation(environment);
    Relation rows = Queries.translate(query, Scope.root(translation));
    rows.columns().forEach(translation::bill);
    return new Reading(
        rows.sql(),
        rows.columns().stream()
            .map(column -> new Type.Member(column.name(), column.value().type()))
            .toList(),
        rows.columns().stream().map(column -> column.value().sql()).toList(),
        translation.finish(),
        query.isOrdered());
  }

  /** The query for one expression, which must coerce to the type that its place wants. */
  public static Reading of(Expr expression, Type type, String place, Environment environment) {
    Translation translation = new Translation(environment);
    Typed value =
        Coercions.coerce(
            new Expressions(Scope.root(translation), place).translate(expression), type, place);
    return new Reading(
        "SELECT " + value.sql() + " AS answer",
        List.of(new Type.Member("", type)),
        List.of("answer"),
        translation.finish(),
        true);
  }

  /** SQL that gives each column as the text that {@link Wire#read} reads. */
  public String asText() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> Wire.toText(columns.get(i).type(), outputs.get(i)))
        .collect(joining(", ", "SELECT ", " FROM (" + sql + ")"));
  }

  /** The same, shuffled unless the query orders it, so that no client relies on an accident. */
  public String asShuffledText() {
    return ordered ? asText() : asText() + " ORDER BY random()";
  }

  /** The columns as a result names them: anonymous ones are numbered, and so are repeated ones. */
  public List<Type.Member> resultColumns() {
    List<Type.Member> named = new ArrayList<>();
    Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Type.Member column : columns) {
      int earlier = uses.merge(column.name(), 1, Integer::sum) - 1;
      String name =
          column.name().isEmpty()
              ? "f" + earlier + "_"
              : column.name() + (earlier == 0 ? "" : "_" + earlier);
      named.add(new Type.Member(name, column.type()));
    }
    return named;
  }
}
