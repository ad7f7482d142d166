package io.trailbridge.localbq.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Lets SQL call Java, for everything that DuckDB would compute differently from BigQuery. One
 * DuckDB function serves all: its first argument names the body, and the rest travel as {@link
 * Wire} text.
 */
public final class JavaCalls {
  private static final String OPEN = "[[googlesql:";
  private static final String CLOSE = ":googlesql]]";
  private static final Map<String, Binding> BINDINGS = new ConcurrentHashMap<>();

  /** A function's code. It is not called if an argument is NULL. */
  @FunctionalInterface
  interface Body {
    @Nullable Object apply(Arguments arguments);

    /** The same, with NULL for an error. */
    default Body safe() {
      return arguments -> {
        try {
          return apply(arguments);
        } catch (ServiceException
            | ArithmeticException
            | DateTimeException
            | IllegalArgumentException e) {
          return null;
        }
      };
    }
  }

  private record Binding(Body body, List<Type> parameters, Type result) {}

  private JavaCalls() {}

  public static void register(Connection connection) throws SQLException {
    try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
        DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      function
          .withName("in_java")
          .withVarArgs(text)
          .withReturnType(text)
          .withVectorizedFunction(JavaCalls::apply)
          .register(connection);
    }
  }

  /** The message that a function raised, if DuckDB's error holds one. */
  public static Optional<String> raised(String error) {
    int start = error.indexOf(OPEN);
    int end = error.indexOf(CLOSE, start);
    return start < 0 || end < 0
        ? Optional.empty()
        : Optional.of(error.substring(start + OPEN.length(), end));
  }

  /** SQL that fails with the message that the given SQL computes. */
  static String raise(String message) {
    return "error(concat('%s', %s, '%s'))".formatted(OPEN, message, CLOSE);
  }

  /** A call. Equal names with equal types must have equal bodies. */
  static Typed call(String name, List<Typed> arguments, Type result, Body body) {
    List<Type> parameters = arguments.stream().map(Typed::type).toList();
    String key = name + parameters + result;
    BINDINGS.putIfAbsent(key, new Binding(body, parameters, result));
    String call =
        arguments.stream()
            .map(argument -> ", " + Wire.toText(argument.type(), argument.sql()))
            .collect(joining("", "in_java(" + Wire.quote(key), ")"));
    return Typed.of(Wire.fromText(result, call), result);
  }

  private static void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    for (long row = 0; row < input.rowCount(); row++) {
      Binding binding = requireNonNull(BINDINGS.get(input.vector(0).getString(row)));
      List<Object> values = new ArrayList<>();
      for (int i = 1; i <= binding.parameters.size() && !input.vector(i).isNull(row); i++) {
        values.add(Wire.read(binding.parameters.get(i - 1), input.vector(i).getString(row)));
      }
      Object result = values.size() == binding.parameters.size() ? run(binding.body, values) : null;
      if (result == null) {
        output.setNull(row);
      } else {
        output.setString(row, Wire.write(binding.result, result));
      }
    }
  }

  private static @Nullable Object run(Body body, List<Object> values) {
    try {
      return body.apply(new Arguments(values));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(OPEN + e.getMessage() + CLOSE, e);
    }
  }
}
