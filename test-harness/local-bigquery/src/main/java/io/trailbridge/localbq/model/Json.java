package io.trailbridge.localbq.model;

import io.trailbridge.localbq.ServiceException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON documents: the REST resources, and the values of the JSON type. */
public final class Json {
  private static final JsonMapper MAPPER = new JsonMapper();

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JacksonException e) {
      throw ServiceException.invalid("Invalid JSON: " + e.getOriginalMessage());
    }
  }

  public static ObjectNode parseObject(String text) {
    if (parse(text) instanceof ObjectNode object) {
      return object;
    }
    throw ServiceException.invalid("Invalid JSON: expected an object");
  }

  public static String quote(String text) {
    return MAPPER.writeValueAsString(text);
  }

  /** A copy of a resource after a PATCH: objects are merged, and null removes a property. */
  public static ObjectNode patched(JsonNode resource, JsonNode patch) {
    ObjectNode result = resource instanceof ObjectNode object ? object.deepCopy() : object();
    for (Map.Entry<String, JsonNode> property : patch.properties()) {
      String name = property.getKey();
      JsonNode value = property.getValue();
      if (value.isNull()) {
        result.remove(name);
      } else {
        result.set(name, value.isObject() ? patched(result.path(name), value) : value.deepCopy());
      }
    }
    return result;
  }

  public static List<String> strings(JsonNode array) {
    return array.valueStream().map(element -> element.asString("")).toList();
  }

  /** A value as BigQuery stores it: sorted keys, the first duplicate, no number beyond 64 bits. */
  static String normalize(String text) {
    try (tools.jackson.core.JsonParser parser = MAPPER.createParser(text)) {
      String normal = parser.nextToken() == null ? null : normalize(parser);
      if (normal == null || parser.nextToken() != null) {
        throw ServiceException.invalidQuery("Invalid input: expected exactly one JSON value");
      }
      return normal;
    } catch (JacksonException e) {
      throw ServiceException.invalidQuery(
          "Invalid input: syntax error while parsing JSON: " + e.getOriginalMessage());
    }
  }

  private static String normalize(tools.jackson.core.JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, String> members = new TreeMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          members.putIfAbsent(name, quote(name) + ":" + normalize(parser));
        }
        yield "{" + String.join(",", members.values()) + "}";
      }
      case START_ARRAY -> {
        StringJoiner elements = new StringJoiner(",", "[", "]");
        while (!parser.nextToken().isStructEnd()) {
          elements.add(normalize(parser));
        }
        yield elements.toString();
      }
      case VALUE_STRING -> quote(parser.getString());
      case VALUE_NUMBER_INT ->
          parser.getBigIntegerValue().bitLength() <= Long.SIZE
              ? parser.getString()
              : Spelling.ofDouble(parser.getDoubleValue());
      case VALUE_NUMBER_FLOAT -> Spelling.ofDouble(parser.getDoubleValue());
      default -> parser.getString();
    };
  }
}
