package io.trailbridge.localbq.translate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Parser;
import io.trailbridge.localbq.syntax.Query;
import io.trailbridge.localbq.syntax.Statement;
import io.trailbridge.localbq.syntax.Statement.Action;
import io.trailbridge.localbq.syntax.Statement.Match;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates one INSERT, UPDATE, DELETE or MERGE. DuckDB's own MERGE is of no use here: it
 * evaluates every clause's values for every row, and its rule for double matches is not BigQuery's.
 */
final class ChangePlanner {
  /** A clause: when it applies, what it does, and the new values by column slot. */
  private record Outcome(String condition, char verb, Map<Integer, String> values) {}

  private final Translation translation;
  private final Scope root;
  private final Query.Source.Named name;
  private final Table table;
  private final List<Outcome> outcomes = new ArrayList<>();

  ChangePlanner(Query.Source.Named name, Environment environment) {
    this.translation = new Translation(environment);
    this.root = Scope.root(translation);
    this.name = name;
    this.table = environment.table(name.path());
    if (!table.records().isEmpty()) {
      throw ServiceException.unsupported("DML on " + table.id() + ", which has RECORD columns");
    }
  }

  Change plan(Statement.Dml statement) {
    return switch (statement) {
      case Statement.InsertValues insert -> insertValues(insert);
      case Statement.InsertQuery insert -> {
        Relation rows = Queries.translate(insert.query(), root);
        outcomes.add(
            new Outcome(
                "true",
                'I',
                inserted(
                    insert.columns(), rows.columns().stream().map(translation::use).toList())));
        yield change(() -> "(" + rows.sql() + ")", null);
      }
      case Statement.Update update ->
          mutate(update.from(), update.where(), new Action.Change(update.set()));
      case Statement.Delete delete -> mutate(null, delete.where(), new Action.Remove());
      case Statement.Merge merge -> merge(merge);
      case Statement.Truncate _ -> throw new IllegalArgumentException("TRUNCATE needs no plan");
    };
  }

  private Change insertValues(Statement.InsertValues insert) {
    StringJoiner rows = new StringJoiner(", ");
    for (List<Expr> row : insert.rows()) {
      Map<Integer, String> values = inserted(insert.columns(), values(insert.columns(), row, root));
      rows.add(
          table.fields().stream()
              .map(field -> values.get(field.slot()))
              .collect(joining(", ", "(", ")")));
    }
    Map<Integer, String> names = new LinkedHashMap<>();
    table.fields().forEach(field -> names.put(field.slot(), translation.newName()));
    outcomes.add(new Outcome("true", 'I', names));
    return change(
        () -> "(VALUES " + rows + ") AS given(" + String.join(", ", names.values()) + ")", null);
  }

  private Change mutate(Query.@Nullable Source other, Expr where, Action action) {
    Sources.From target = Sources.table(name, translation);
    Sources.From source = other == null ? null : Sources.translate(other, root);
    Scope scope = root.inner(source == null ? target.names() : target.names().join(source.names()));
    Typed condition = new Expressions(scope, "WHERE clause").condition(where);
    target.restrict(condition.filter());
    if (source != null) {
      source.restrict(condition.filter());
    }
    outcomes.add(outcome("true", action, scope));
    return change(
        () ->
            target.sql().get()
                + (source == null ? "" : ", " + source.sql().get())
                + " WHERE "
                + condition.sql(),
        target);
  }

  private Change merge(Statement.Merge merge) {
    Sources.From target = Sources.table(name, translation);
    Sources.From source = Sources.translate(merge.source(), root);
    Names both = target.names().join(source.names());
    Typed on = new Expressions(root.inner(both), "MERGE condition").condition(merge.on());
    String stored = requireNonNull(target.direct()).expose("present", "true");
    Map<Match, List<Filter>> filters = new EnumMap<>(Match.class);
    Set<Match> exhausted = EnumSet.noneOf(Match.class);
    for (Statement.When when : merge.clauses()) {
      if (exhausted.contains(when.match())) {
        throw ServiceException.invalidQuery(
            "A WHEN clause follows one of its kind that has no condition, so it can never apply");
      }
      Scope scope =
          root.inner(
              switch (when.match()) {
                case BOTH -> both;
                case SOURCE_ONLY -> source.names();
                case TARGET_ONLY -> target.names();
              });
      String match =
          switch (when.match()) {
            case BOTH -> stored + " AND offered";
            case SOURCE_ONLY -> stored + " IS NULL";
            case TARGET_ONLY -> "offered IS NULL";
          };
      int scans = translation.scans().size();
      Typed condition = Typed.literal(Kind.BOOL, true);
      if (when.condition() == null) {
        exhausted.add(when.match());
      } else {
        condition = new Expressions(scope, "WHEN clause").condition(when.condition());
      }
      filters.computeIfAbsent(when.match(), _ -> new ArrayList<>()).add(condition.filter());
      outcomes.add(outcome(match + " AND " + condition.sql(), when.action(), scope));
      if (translation.scans().size() > scans && scope.block().usedBySubquery) {
        throw ServiceException.invalidQuery(
            "Correlated Subquery is unsupported in the WHEN clauses of a MERGE");
      }
    }
    boolean inserts = filters.containsKey(Match.SOURCE_ONLY);
    boolean sweeps = filters.containsKey(Match.TARGET_ONLY);
    Filter matched =
        inserts ? Filter.Any.ROW : Filter.or(filters.getOrDefault(Match.BOTH, List.of()));
    boolean never = merge.on().equals(new Expr.Literal(Kind.BOOL, false));
    target.restrict(
        Filter.or(
            List.of(
                never ? Filter.or(List.of()) : Filter.and(List.of(on.filter(), matched)),
                Filter.or(filters.getOrDefault(Match.TARGET_ONLY, List.of())))));
    String join = sweeps ? "FULL" : inserts ? "LEFT" : "INNER";
    return change(
        () ->
            "(SELECT *, true AS offered FROM %s) %s JOIN %s ON %s"
                .formatted(source.sql().get(), join, target.sql().get(), on.sql()),
        target);
  }

  private Outcome outcome(String condition, Action action, Scope scope) {
    return switch (action) {
      case Action.Remove _ -> new Outcome(condition, 'D', Map.of());
      case Action.Add(List<String> columns, List<Expr> given) -> {
        List<Typed> values =
            given.isEmpty()
                ? scope.names().columns().stream().map(scope::use).toList()
                : values(columns, given, scope);
        yield new Outcome(condition, 'I', inserted(columns, values));
      }
      case Action.Change(List<Statement.Assignment> set) -> {
        Map<Integer, String> values = new HashMap<>();
        for (Statement.Assignment assignment : set) {
          List<String> path = assignment.column();
          if (path.size() > 1
              && !path.getFirst()
                  .equalsIgnoreCase(requireNonNullElse(name.alias(), name.path().getLast()))) {
            throw ServiceException.invalidQuery("Unrecognized name in SET: " + path.getFirst());
          }
          Field field = field(path.getLast());
          assign(values, field, value(assignment.value(), field, scope));
        }
        yield new Outcome(condition, 'U', values);
      }
    };
  }

  private List<Field> fields(List<String> columns, int values) {
    List<Field> fields =
        columns.isEmpty() ? table.fields() : columns.stream().map(this::field).toList();
    if (fields.size() != values) {
      throw ServiceException.invalidQuery(
          "Inserted row has wrong column count; Has %s, expected %s"
              .formatted(values, fields.size()));
    }
    return fields;
  }

  private List<Typed> values(List<String> columns, List<Expr> row, Scope scope) {
    List<Field> fields = fields(columns, row.size());
    return IntStream.range(0, row.size())
        .mapToObj(i -> value(row.get(i), fields.get(i), scope))
        .toList();
  }

  private Typed value(Expr value, Field field, Scope scope) {
    Expr meant =
        value instanceof Expr.Default
            ? field.defaultExpression().map(Parser::expression).orElseGet(Expr.Null::new)
            : value;
    return new Expressions(scope, "an assignment").translate(meant);
  }

  /** A value for every column: the given one, or else its default. */
  private Map<Integer, String> inserted(List<String> columns, List<Typed> given) {
    if (columns.isEmpty() && table.isPartitionedByIngestion()) {
      throw ServiceException.invalidQuery(
          "Omitting INSERT target column list is unsupported for ingestion-time partitioned table "
              + table.id());
    }
    List<Field> fields = fields(columns, given.size());
    Map<Integer, String> values = new HashMap<>();
    for (int i = 0; i < given.size(); i++) {
      assign(values, fields.get(i), given.get(i));
    }
    for (Field field : table.fields()) {
      if (!values.containsKey(field.slot())) {
        assign(values, field, value(new Expr.Default(), field, root));
      }
    }
    return values;
  }

  private static void assign(Map<Integer, String> values, Field field, Typed given) {
    if (!Coercions.coerces(given, field.type())) {
      throw ServiceException.invalidQuery(
          "Value of type %s cannot be assigned to %s, which has type %s"
              .formatted(given.type(), field.name(), field.type()));
    }
    if (values.put(field.slot(), Coercions.convert(given, field.type()).sql()) != null) {
      throw ServiceException.invalidQuery("Column " + field.name() + " is assigned more than once");
    }
  }

  private Field field(String column) {
    return table
        .field(column)
        .orElseThrow(() ->
            ServiceException.invalidQuery(
                "Column " + column + " is not present in table " + table.id()));
  }

  private Change change(Supplier<String> from, Sources.@Nullable From target) {
    Scan scan = target == null ? null : target.direct();
    Instant now = translation.environment().now();
    BiFunction<String, String, String> old =
        (label, sql) -> scan == null ? "NULL" : scan.expose(label, sql);
    StringJoiner columns = new StringJoiner(", ");
    columns.add(byClause(outcome -> "'" + outcome.verb + "'") + " AS " + Change.VERB);
    columns.add("CAST(" + old.apply("row", "rowid") + " AS BIGINT) AS " + Change.OLD_ROW);
    columns.add(
        old.apply("partition", Layout.partitionStart(table, now)) + " AS " + Change.OLD_PARTITION);
    String fresh =
        "CASE WHEN %s THEN %s ELSE 0 END"
            .formatted(Layout.streamedWithin(Layout.FRESH, now), Layout.ROUTE);
    columns.add(old.apply("fresh", fresh) + " AS " + Change.WAS_FRESH);
    columns.add(
        "coalesce(%s, %s) AS %s"
            .formatted(
                old.apply("arrived", Layout.ARRIVED),
                Wire.literal(Type.TIMESTAMP, now),
                Layout.ARRIVED));
    columns.add("coalesce(%s, 0) AS %s".formatted(old.apply("route", Layout.ROUTE), Layout.ROUTE));
    columns.add("CAST(NULL AS BIGINT) AS " + Layout.LINK);
    for (Field field : table.fields()) {
      String value =
          byClause(outcome -> {
            String given = outcome.values.get(field.slot());
            return outcome.verb == 'D'
                ? "CAST(NULL AS " + Layout.type(field.type()) + ")"
                : given == null
                    ? old.apply("kept" + field.slot(), Layout.column(field))
                    : checked(field, given);
          });
      columns.add(value + " AS " + Layout.column(field));
    }
    String clause =
        IntStream.range(0, outcomes.size())
            .mapToObj(i -> "WHEN " + outcomes.get(i).condition + " THEN " + i)
            .collect(joining(" ", "CASE ", " END"));
    String sql =
        "SELECT %s FROM (SELECT *, %s AS clause FROM %s) WHERE clause IS NOT NULL"
            .formatted(columns, clause, from.get());
    boolean mutates = outcomes.stream().anyMatch(outcome -> outcome.verb != 'I');
    return new Change(
        table,
        sql,
        translation.finish(),
        mutates ? scan : null,
        outcomes.stream().anyMatch(outcome -> outcome.verb == 'U'));
  }

  private String byClause(Function<Outcome, String> value) {
    return outcomes.size() == 1
        ? value.apply(outcomes.getFirst())
        : IntStream.range(0, outcomes.size())
            .mapToObj(i -> "WHEN " + i + " THEN " + value.apply(outcomes.get(i)))
            .collect(joining(" ", "CASE clause ", " END"));
  }

  /** A value held to its column's parameters and mode. */
  private static String checked(Field field, String value) {
    String fitted =
        field.limits() == null
            ? value
            : JavaCalls.call(
                    "fit " + field.name() + field.limits(),
                    List.of(Typed.of(value, field.type())),
                    field.type(),
                    a -> field.fit(a.get(0)))
                .sql();
    return field.isRequired()
        ? "coalesce(%s, %s)"
            .formatted(
                fitted,
                JavaCalls.raise(Wire.quote("Required field " + field.name() + " cannot be null")))
        : fitted;
  }
}
