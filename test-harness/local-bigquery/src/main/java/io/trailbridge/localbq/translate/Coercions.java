package io.trailbridge.localbq.translate;

import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** GoogleSQL's implicit and explicit conversions. */
final class Coercions {
  private Coercions() {}

  static boolean coerces(Typed value, Type to) {
    Kind from = value.kind();
    if (value.form() instanceof Typed.Untyped) {
      return from != Kind.ARRAY || to.is(Kind.ARRAY);
    }
    if (value.form() instanceof Typed.Struct(List<Typed> fields)) {
      return to.is(Kind.STRUCT)
          && fields.size() == to.members().size()
          && IntStream.range(0, fields.size())
              .allMatch(i -> coerces(fields.get(i), to.members().get(i).type()));
    }
    boolean literal = value.form() instanceof Typed.Literal;
    return equivalent(value.type(), to)
        || (from.isNumber() && to.kind().isNumber() && from.compareTo(to.kind()) < 0)
        || (from == Kind.DATE && to.is(Kind.DATETIME))
        || (literal && from == Kind.FLOAT64 && to.kind().isDecimal())
        || (literal && from == Kind.STRING && to.kind().isTemporal());
  }

  /** Converts a value, or refuses with a message about the place that wants the type. */
  static Typed coerce(Typed value, Type to, String place) {
    if (!coerces(value, to)) {
      throw ServiceException.invalidQuery(
          "%s should have type %s, but has type %s".formatted(place, to, value.type()));
    }
    return convert(value, to);
  }

  /** Converts values to their common supertype, or refuses for the named operator or function. */
  static List<Typed> unify(List<Typed> values, String user) {
    Type type = supertype(values).orElseThrow(() -> noSignature(user, values));
    return values.stream().map(value -> convert(value, type)).toList();
  }

  static Optional<Type> supertype(List<Typed> values) {
    List<Typed> typed = values.stream().filter(v -> !(v.form() instanceof Typed.Untyped)).toList();
    Stream<Type> candidates =
        (typed.isEmpty() ? values : typed).stream().map(Typed::type).distinct();
    return Stream.concat(
            fieldwise(typed).stream(), candidates.sorted(Comparator.comparing(Type::kind)))
        .filter(type -> values.stream().allMatch(value -> coerces(value, type)))
        .findFirst();
  }

  static ServiceException noSignature(String user, List<Typed> arguments) {
    return ServiceException.invalidQuery(
        "No matching signature for %s for argument types: %s"
            .formatted(
                user,
                arguments.stream()
                    .map(a -> a.type().toString())
                    .distinct()
                    .collect(joining(", "))));
  }

  static Typed cast(Typed value, Type to) {
    checkCast(value, to);
    return convert(value, to);
  }

  static Typed safeCast(Typed value, Type to) {
    checkCast(value, to);
    return value.form() instanceof Typed.Untyped || !to.kind().isOrdered()
        ? convert(value, to)
        : JavaCalls.call("SAFE_CAST", List.of(value), to, castTo(to).safe());
  }

  /** Converts a value whose conversion is known to exist. */
  static Typed convert(Typed value, Type to) {
    String nativeCast = "CAST(" + value.sql() + " AS " + Layout.type(to) + ")";
    Kind from = value.kind();
    return switch (value.form()) {
      case Typed.Untyped _ -> Typed.of(nativeCast, to).as(new Typed.Constant());
      case Typed.Struct(List<Typed> fields) ->
          Typed.struct(
              to.members().stream().map(Type.Member::name).toList(),
              IntStream.range(0, fields.size())
                  .mapToObj(i -> convert(fields.get(i), to.members().get(i).type()))
                  .toList());
      case Typed.Form form when equivalent(value.type(), to) ->
          new Typed(value.sql(), to, form, value.filter());
      case Typed.Literal(Object literal) when from != Kind.FLOAT64 || to.kind().isDecimal() ->
          Typed.literal(to.kind(), Casts.cast(literal, to.kind()));
      case Typed.Form _ -> {
        boolean sameInDuckDb =
            (from == Kind.INT64 && !to.is(Kind.BIGNUMERIC))
                || from == Kind.BOOL
                || (from.isTemporal() && to.kind().isTemporal());
        Typed converted =
            sameInDuckDb
                ? Typed.of(nativeCast, to)
                : JavaCalls.call("CAST", List.of(value), to, castTo(to));
        yield value.isConstant() ? converted.as(new Typed.Constant()) : converted;
      }
    };
  }

  private static JavaCalls.Body castTo(Type to) {
    return arguments -> Casts.cast(arguments.get(0), to.kind());
  }

  private static void checkCast(Typed value, Type to) {
    if (!coerces(value, to) && !(to.members().isEmpty() && Casts.exists(value.kind(), to.kind()))) {
      throw ServiceException.invalidQuery("Invalid cast from " + value.type() + " to " + to);
    }
  }

  private static Optional<Type> fieldwise(List<Typed> values) {
    List<List<Typed>> rows = new ArrayList<>();
    for (Typed value : values) {
      if (!(value.form() instanceof Typed.Struct(List<Typed> fields))
          || fields.size() != values.getFirst().type().members().size()) {
        return Optional.empty();
      }
      rows.add(fields);
    }
    List<Type.Member> members = new ArrayList<>();
    for (int i = 0; !rows.isEmpty() && i < rows.getFirst().size(); i++) {
      int field = i;
      Type.Member first = values.getFirst().type().members().get(i);
      members.add(
          new Type.Member(
              first.name(),
              supertype(rows.stream().map(row -> row.get(field)).toList()).orElse(first.type())));
    }
    return members.isEmpty() ? Optional.empty() : Optional.of(new Type(Kind.STRUCT, members));
  }

  private static boolean equivalent(Type one, Type other) {
    return one.kind() == other.kind()
        && one.members().size() == other.members().size()
        && IntStream.range(0, one.members().size())
            .allMatch(i -> equivalent(one.members().get(i).type(), other.members().get(i).type()));
  }
}
