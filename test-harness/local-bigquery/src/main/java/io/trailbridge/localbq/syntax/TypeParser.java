package io.trailbridge.localbq.syntax;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Type;
import tools.jackson.databind.node.ObjectNode;

/** Parses types, which it gives as nameless REST fields so that parameters are kept. */
final class TypeParser {
  private final Tokens tokens;

  TypeParser(Tokens tokens) {
    this.tokens = tokens;
  }

  /** A type in an expression, where parameters are not allowed. */
  Type plain() {
    Field field = Field.of(declared());
    if (field.limits() != null) {
      throw ServiceException.invalidQuery(
          "Parameterized types are not allowed in CAST expressions");
    }
    return field.type();
  }

  ObjectNode declared() {
    return tokens.nested(this::read);
  }

  private ObjectNode read() {
    if (tokens.accept("ARRAY", "<")) {
      ObjectNode element = declared();
      tokens.expect(">");
      if (element.has("mode")) {
        throw tokens.error("Arrays of arrays are not supported");
      }
      return element.put("mode", "REPEATED");
    }
    if (tokens.accept("STRUCT", "<")) {
      ObjectNode struct = Json.object().put("type", Kind.STRUCT.restName());
      struct.putArray("fields").addAll(tokens.list(this::member));
      tokens.expect(">");
      return struct;
    }
    tokens.refuse("RANGE");
    String name = tokens.word();
    Kind kind =
        Kind.inSql(name)
            .orElseThrow(() -> ServiceException.invalidQuery("Type not found: " + name));
    ObjectNode type = Json.object().put("type", kind.restName());
    if (tokens.accept("(")) {
      type.put(kind.isDecimal() ? "precision" : "maxLength", Long.toString(tokens.integer()));
      if (tokens.accept(",")) {
        type.put("scale", Long.toString(tokens.integer()));
      }
      tokens.expect(")");
    }
    return type;
  }

  private ObjectNode member() {
    String name = tokens.peek(1).sort() == Token.Sort.WORD ? tokens.name() : "";
    return declared().put("name", name);
  }
}
