package io.trailbridge.localbq.translate;

import static io.trailbridge.localbq.translate.Overload.inJava;
import static io.trailbridge.localbq.translate.Overload.inSql;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Functions of STRING, BYTES and JSON. Positions in a STRING count code points. */
final class TextFunctions {
  private static final int LONGEST_RESULT = 1 << 20;
  private static final Pattern JSON_STEP =
      Pattern.compile("\\.\"([^\"]*)\"|\\.([^.\\[]+)|\\[(\\d{1,9})]");

  private TextFunctions() {}

  static List<Overload> named(String name) {
    return switch (name) {
      case "LIKE" -> List.of(inSql("STRING STRING > BOOL", "$1 LIKE $2 ESCAPE '\\'"));
      case "LENGTH" ->
          List.of(
              inSql("STRING > INT64", "length($1)"), inSql("BYTES > INT64", "octet_length($1)"));
      case "CHAR_LENGTH", "CHARACTER_LENGTH" -> List.of(inSql("STRING > INT64", "length($1)"));
      case "BYTE_LENGTH", "OCTET_LENGTH" ->
          List.of(
              inSql("STRING > INT64", "strlen($1)"), inSql("BYTES > INT64", "octet_length($1)"));
      case "UPPER" -> List.of(inJava("STRING > STRING", a -> a.text(0).toUpperCase(Locale.ROOT)));
      case "LOWER" -> List.of(inJava("STRING > STRING", a -> a.text(0).toLowerCase(Locale.ROOT)));
      case "TRIM" -> trim(name, String::strip);
      case "LTRIM" -> trim(name, String::stripLeading);
      case "RTRIM" -> trim(name, String::stripTrailing);
      case "SUBSTR", "SUBSTRING" ->
          slicing(
              "INT64 INT64?", (text, a) -> slice(text, a.integer(1), a.integer(2, Long.MAX_VALUE)));
      case "LEFT" -> slicing("INT64", (text, a) -> slice(text, 1, a.integer(1)));
      case "RIGHT" -> slicing("INT64", (text, a) -> slice(text, -a.integer(1), a.integer(1)));
      case "STARTS_WITH", "ENDS_WITH" -> List.of(inSql("STRING STRING > BOOL", name + "($1, $2)"));
      case "STRPOS", "INSTR" -> List.of(inSql("STRING STRING > INT64", "strpos($1, $2)"));
      case "REPLACE" -> List.of(inSql("STRING STRING STRING > STRING", "replace($1, $2, $3)"));
      case "REVERSE" ->
          List.of(
              inJava("STRING > STRING", a -> new StringBuilder(a.text(0)).reverse().toString()));
      case "REPEAT" ->
          List.of(inJava("STRING INT64 > STRING", a -> repeat(a.text(0), a.integer(1))));
      case "LPAD" ->
          List.of(
              inJava(
                  "STRING INT64 STRING? > STRING",
                  a -> padding(a) + slice(a.text(0), 1, a.integer(1))));
      case "RPAD" ->
          List.of(
              inJava(
                  "STRING INT64 STRING? > STRING",
                  a -> slice(a.text(0), 1, a.integer(1)) + padding(a)));
      case "SPLIT" ->
          List.of(
              inSql("STRING > STRING[]", "string_split($1, ',')"),
              inSql("STRING STRING > STRING[]", "string_split($1, $2)"));
      case "ARRAY_TO_STRING" ->
          List.of(
              inSql(
                  "STRING[] STRING > STRING",
                  "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN coalesce(array_to_string($1,"
                      + " $2), '') END"));
      case "UNICODE" ->
          List.of(
              inJava("STRING > INT64", a -> (long) a.text(0).codePoints().findFirst().orElse(0)));
      case "CHR" ->
          List.of(
              inJava(
                  "INT64 > STRING",
                  a -> a.integer(0) == 0 ? "" : Character.toString(Math.toIntExact(a.integer(0)))));
      case "REGEXP_CONTAINS" -> List.of(inSql("STRING STRING > BOOL", "regexp_matches($1, $2)"));
      case "REGEXP_REPLACE" ->
          List.of(inSql("STRING STRING STRING > STRING", "regexp_replace($1, $2, $3, 'g')"));
      case "REGEXP_EXTRACT", "REGEXP_SUBSTR" ->
          List.of(inJava("STRING STRING > STRING", a -> matches(a).findFirst().orElse(null)));
      case "REGEXP_EXTRACT_ALL" ->
          List.of(inJava("STRING STRING > STRING[]", a -> matches(a).toList()));
      case "TO_HEX" -> List.of(inSql("BYTES > STRING", "lower(hex($1))"));
      case "FROM_HEX" -> List.of(inSql("STRING > BYTES", "from_hex($1)"));
      case "TO_BASE64" -> List.of(inSql("BYTES > STRING", "to_base64($1)"));
      case "FROM_BASE64" ->
          List.of(
              inJava(
                  "STRING > BYTES",
                  a -> Base64.getDecoder().decode(a.text(0).replace('-', '+').replace('_', '/'))));
      case "MD5", "SHA1", "SHA256" ->
          List.of(
              inSql("STRING > BYTES", "from_hex(" + name + "($1))"),
              inSql("BYTES > BYTES", "from_hex(" + name + "($1))"));
      case "GENERATE_UUID" -> List.of(inSql("> STRING", "CAST(uuid() AS VARCHAR)"));
      case "PARSE_JSON" ->
          List.of(inJava("STRING STRING? > JSON", a -> Casts.parse(Kind.JSON, a.text(0))));
      case "PARSE_NUMERIC", "PARSE_BIGNUMERIC" -> {
        Kind kind = Kind.valueOf(name.substring("PARSE_".length()));
        yield List.of(inJava("STRING > " + kind, a -> Casts.parse(kind, a.text(0))));
      }
      case "JSON_VALUE", "JSON_EXTRACT_SCALAR" ->
          List.of(
              inJava("STRING STRING? > STRING", TextFunctions::jsonScalar),
              inJava("JSON STRING? > STRING", TextFunctions::jsonScalar));
      case "JSON_QUERY", "JSON_EXTRACT" ->
          List.of(
              inJava(
                  "STRING STRING > STRING",
                  a ->
                      jsonAt(a)
                          .filter(node -> !node.isNull())
                          .map(JsonNode::toString)
                          .orElse(null)),
              inJava("JSON STRING > JSON", a -> jsonAt(a).map(JsonNode::toString).orElse(null)));
      default -> List.of();
    };
  }

  private static List<Overload> trim(String function, UnaryOperator<String> ofSpace) {
    return List.of(
        inJava("STRING > STRING", a -> ofSpace.apply(a.text(0))),
        inSql("STRING STRING > STRING", function + "($1, $2)"));
  }

  private static List<Overload> slicing(
      String positions, BiFunction<String, Arguments, String> slicer) {
    return List.of(
        inJava("STRING " + positions + " > STRING", a -> slicer.apply(a.text(0), a)),
        inJava(
            "BYTES " + positions + " > BYTES",
            a -> slicer.apply(new String(a.bytes(0), ISO_8859_1), a).getBytes(ISO_8859_1)));
  }

  private static String slice(String text, long position, long length) {
    if (length < 0) {
      throw new IllegalArgumentException("A length cannot be negative");
    }
    int[] points = text.codePoints().toArray();
    int start =
        Math.clamp(position < 0 ? points.length + position : position - 1, 0, points.length);
    return new String(points, start, (int) Math.min(length, points.length - start));
  }

  private static String repeat(String text, long times) {
    if (times > LONGEST_RESULT / Math.max(1, text.length())) {
      throw new IllegalArgumentException("Output exceeds max allowed output size of 1MB");
    }
    return text.repeat(Math.toIntExact(times));
  }

  private static String padding(Arguments a) {
    long missing = Math.max(0, a.integer(1) - a.text(0).codePoints().count());
    String pattern = a.text(2, " ");
    return slice(repeat(pattern, Math.ceilDiv(missing, pattern.codePoints().count())), 1, missing);
  }

  private static Stream<String> matches(Arguments a) {
    Matcher matcher = Pattern.compile(a.text(1)).matcher(a.text(0));
    if (matcher.groupCount() > 1) {
      throw new IllegalArgumentException(
          "Regular expressions passed into extraction functions must not have more than 1 capturing"
              + " group");
    }
    return matcher.results().map(match -> match.group(match.groupCount())).filter(Objects::nonNull);
  }

  private static @Nullable String jsonScalar(Arguments a) {
    return jsonAt(a)
        .filter(node -> node.isValueNode() && !node.isNull())
        .map(JsonNode::asString)
        .orElse(null);
  }

  private static Optional<JsonNode> jsonAt(Arguments a) {
    String path = a.text(1, "$");
    if (!JSON_STEP.matcher(path).replaceAll("").equals("$")) {
      throw new IllegalArgumentException("Invalid JSONPath: " + path);
    }
    JsonNode node = Json.parse(a.text(0));
    for (MatchResult step : JSON_STEP.matcher(path).results().toList()) {
      node =
          step.group(3) == null
              ? node.path(requireNonNullElse(step.group(1), step.group(2)))
              : node.path(Integer.parseInt(step.group(3)));
    }
    return node.isMissingNode() ? Optional.empty() : Optional.of(node);
  }
}
