package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * An expression in DuckDB's SQL, with its GoogleSQL type.
 *
 * @param filter for a condition, what it says about stored columns
 */
record Typed(String sql, Type type, Form form, Filter filter) {
  static final Typed NULL =
      new Typed("CAST(NULL AS BIGINT)", Type.INT64, new Untyped(), Filter.Any.ROW);

  /** What coercion and pruning need to know of an expression. */
  sealed interface Form {}

  record Computed() implements Form {}

  /** Reads no column and has no subquery. */
  record Constant() implements Form {}

  /** NULL, ERROR() or an empty array, which take whatever type is wanted. */
  record Untyped() implements Form {}

  record Literal(Object value) implements Form {}

  /** A STRUCT constructor, whose fields coerce one by one. */
  record Struct(List<Typed> fields) implements Form {}

  /** A table's column as it is stored, or the date of one. */
  record Stored(Scan scan, Field field, boolean dateOnly) implements Form {}

  static Typed of(String sql, Type type) {
    return new Typed(sql, type, new Computed(), Filter.Any.ROW);
  }

  static Typed condition(String sql, Filter filter) {
    return new Typed(sql, Type.BOOL, new Computed(), filter);
  }

  static Typed literal(Kind kind, Object value) {
    return of(Wire.literal(kind.type(), value), kind.type()).as(new Literal(value));
  }

  static Typed struct(List<String> names, List<Typed> fields) {
    List<Type.Member> members = new ArrayList<>();
    StringJoiner sql = new StringJoiner(", ", "struct_pack(", ")");
    for (int i = 0; i < fields.size(); i++) {
      members.add(new Type.Member(names.get(i), fields.get(i).type));
      sql.add("f" + i + " := " + fields.get(i).sql);
    }
    return of(sql.toString(), new Type(Kind.STRUCT, members)).as(new Struct(fields));
  }

  static String list(List<Typed> values) {
    return values.stream().map(Typed::sql).collect(joining(", "));
  }

  Kind kind() {
    return type.kind();
  }

  Typed as(Form other) {
    return new Typed(sql, type, other, filter);
  }

  boolean isConstant() {
    return form instanceof Constant || form instanceof Literal || form instanceof Untyped;
  }

  Typed member(int index) {
    return of(Layout.member(sql, index), type.members().get(index).type());
  }
}
