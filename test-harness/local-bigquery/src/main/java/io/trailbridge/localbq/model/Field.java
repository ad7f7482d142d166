package io.trailbridge.localbq.model;

import io.trailbridge.localbq.ServiceException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A column, or a field of a RECORD.
 *
 * @param slot numbers a column's storage, and outlives a rename
 * @param json its REST form, never changed
 */
public record Field(
    String name,
    Type type,
    boolean isRequired,
    int slot,
    @Nullable Limits limits,
    List<Field> fields,
    JsonNode json) {
  public static final String SLOT = "localSlot";

  static List<Field> listOf(JsonNode fields) {
    return fields.valueStream().map(Field::of).toList();
  }

  public static Field of(JsonNode json) {
    String name = json.path("name").asString("");
    String typeName = json.path("type").asString("");
    Kind kind =
        Kind.inRest(typeName)
            .orElseThrow(() -> ServiceException.invalid("Invalid value for type: " + typeName));
    List<Field> fields = listOf(json.path("fields"));
    if (fields.isEmpty() == (kind == Kind.STRUCT)) {
      throw ServiceException.invalid("Field " + name + ": a RECORD, and no other type, has fields");
    }
    Type type = new Type(kind, fields.stream().map(f -> new Type.Member(f.name, f.type)).toList());
    String mode = json.path("mode").asString("");
    return new Field(
        name,
        mode.equalsIgnoreCase("REPEATED") ? Type.arrayOf(type) : type,
        mode.equalsIgnoreCase("REQUIRED"),
        json.path(SLOT).asInt(-1),
        Limits.of(kind, json),
        fields,
        json);
  }

  /** The REST form of a nullable field with no parameters. */
  public static ObjectNode describe(String name, Type type) {
    if (type.is(Kind.ARRAY)) {
      return describe(name, type.element()).put("mode", "REPEATED");
    }
    ObjectNode json =
        Json.object().put("name", name).put("type", type.kind().restName()).put("mode", "NULLABLE");
    for (Type.Member member : type.members()) {
      json.withArrayProperty("fields").add(describe(member.name(), member.type()));
    }
    return json;
  }

  /** The position of the field with this name, whatever its case, or -1. */
  public static int indexOf(List<Field> fields, String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name.equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  public Kind kind() {
    return type.kind();
  }

  public boolean ignoresCase() {
    return json.path("collation").asString("").endsWith(":ci");
  }

  public Optional<String> defaultExpression() {
    return Optional.of(json.path("defaultValueExpression").asString("")).filter(s -> !s.isEmpty());
  }

  /** The type as DDL spells it, with its parameters. */
  public String declaredType() {
    return limits == null ? type.toString() : limits.describe(kind());
  }

  /** A present value as this field stores it. */
  public Object fit(Object value) {
    return limits == null ? value : limits.fit(name, value);
  }
}
