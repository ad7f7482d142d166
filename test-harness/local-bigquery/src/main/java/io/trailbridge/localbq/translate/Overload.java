package io.trailbridge.localbq.translate;

import static java.util.Objects.requireNonNull;

import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One signature of a function, written as in {@code "STRING INT64 INT64? > STRING"}: {@code ?}
 * marks an optional parameter and {@code *} one that repeats.
 */
record Overload(String signature, @Nullable String template, JavaCalls.@Nullable Body body) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d)");

  /** One that DuckDB computes faithfully. {@code $1} stands for the first argument. */
  static Overload inSql(String signature, String template) {
    return new Overload(signature, template, null);
  }

  static Overload inJava(String signature, JavaCalls.Body body) {
    return new Overload(signature, null, body);
  }

  boolean accepts(List<Typed> arguments) {
    List<String> parameters = parameters();
    long required = parameters.stream().filter(p -> !p.endsWith("?") && !p.endsWith("*")).count();
    return arguments.size() >= required
        && (arguments.size() <= parameters.size() || signature.contains("*"))
        && IntStream.range(0, arguments.size())
            .allMatch(i -> Coercions.coerces(arguments.get(i), parameter(i)));
  }

  Typed apply(String name, List<Typed> given) {
    List<Typed> arguments =
        IntStream.range(0, given.size())
            .mapToObj(i -> Coercions.convert(given.get(i), parameter(i)))
            .toList();
    Type result = type(signature.substring(signature.indexOf('>') + 2));
    if (body != null) {
      return JavaCalls.call(name, arguments, result, name.startsWith("SAFE") ? body.safe() : body);
    }
    String sql =
        PLACEHOLDER
            .matcher(requireNonNull(template))
            .replaceAll(place ->
                Matcher.quoteReplacement(
                    arguments.get(Integer.parseInt(place.group(1)) - 1).sql()));
    return Typed.of(name.startsWith("SAFE") ? "TRY(" + sql + ")" : "(" + sql + ")", result);
  }

  private List<String> parameters() {
    String parameters = signature.substring(0, signature.indexOf('>')).strip();
    return parameters.isEmpty() ? List.of() : List.of(parameters.split(" "));
  }

  private Type parameter(int index) {
    List<String> parameters = parameters();
    return type(
        parameters.get(Math.min(index, parameters.size() - 1)).replace("?", "").replace("*", ""));
  }

  private static Type type(String name) {
    return name.endsWith("[]")
        ? Type.arrayOf(type(name.replace("[]", "")))
        : Kind.valueOf(name).type();
  }
}
