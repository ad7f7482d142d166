package io.trailbridge.localbq.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Decimals;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Spelling;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.model.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Carries values between DuckDB and Java as text, which holds every type exactly. */
public final class Wire {
  private Wire() {}

  public static String quote(String text) {
    return text.chars().allMatch(c -> c >= ' ' && c <= '~')
        ? "'" + text.replace("'", "''") + "'"
        : "decode(from_hex('" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'))";
  }

  /** SQL for a scalar value. */
  public static String literal(Type type, Object value) {
    return fromText(type, quote(write(type, value)));
  }

  /** SQL for the text that {@link #read} reads. */
  static String toText(Type type, String sql) {
    return switch (type.kind()) {
      case BYTES -> "to_base64(" + sql + ")";
      case ARRAY ->
          "CAST(to_json(list_transform(%s, lambda e: %s)) AS VARCHAR)"
              .formatted(sql, toText(type.element(), "e"));
      case STRUCT ->
          IntStream.range(0, type.members().size())
              .mapToObj(i -> toText(type.members().get(i).type(), Layout.member(sql, i)))
              .collect(
                  joining(
                      ", ",
                      "CASE WHEN " + sql + " IS NOT NULL THEN CAST(to_json([",
                      "]) AS VARCHAR) END"));
      default -> "CAST(" + sql + " AS VARCHAR)";
    };
  }

  /** SQL for the value whose text {@link #write} wrote. */
  static String fromText(Type type, String sql) {
    return switch (type.kind()) {
      case BYTES -> "from_base64(" + sql + ")";
      case ARRAY ->
          "list_transform(from_json(%s, '[\"VARCHAR\"]'), lambda e: %s)"
              .formatted(sql, fromText(type.element(), "e"));
      default -> "CAST(" + sql + " AS " + Layout.type(type) + ")";
    };
  }

  public static Object read(Type type, String text) {
    return switch (type.kind()) {
      case INT64 -> Long.parseLong(text);
      case NUMERIC -> new BigDecimal(text);
      case BIGNUMERIC -> Decimals.fromSortable(text);
      case BYTES -> Base64.getDecoder().decode(text);
      case JSON -> text;
      case STRUCT, ARRAY -> {
        List<@Nullable Object> values = new ArrayList<>();
        for (JsonNode element : Json.parse(text)) {
          Type member = type.members().get(type.is(Kind.ARRAY) ? 0 : values.size()).type();
          values.add(element.isNull() ? null : read(member, element.asString()));
        }
        yield values;
      }
      default -> Casts.parse(type.kind(), text);
    };
  }

  static String write(Type type, Object value) {
    return switch (value) {
      case BigDecimal number when type.is(Kind.BIGNUMERIC) -> Decimals.toSortable(number);
      case Number number when type.is(Kind.FLOAT64) -> Double.toString(number.doubleValue());
      case Instant instant -> Spelling.plain(type, Temporals.inUtc(instant));
      case List<?> elements ->
          elements.stream()
              .map(e -> Json.quote(write(type.element(), e)))
              .collect(joining(",", "[", "]"));
      default -> Spelling.plain(type, value);
    };
  }
}
