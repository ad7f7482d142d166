package io.trailbridge.replay.input.json;

import java.util.List;
import java.util.Map;

/** A JSON value. Numbers keep the digits that they were written with. */
sealed interface Json {
  Scalar NULL = new Scalar(Type.NULL, "");

  enum Type {
    NULL,
    STRING,
    NUMBER,
    BOOLEAN,
    /** Base64 text that a Kafka Connect schema declares to be bytes. */
    BYTES
  }

  record Scalar(Type type, String text) implements Json {}

  record Members(Map<String, Json> byName) implements Json {
    /** The text of a member, or the empty string if it has none. */
    String text(String name) {
      return byName.get(name) instanceof Scalar scalar ? scalar.text() : "";
    }

    /** The objects in a member that is an array. */
    List<Members> objects(String name) {
      return byName.get(name) instanceof Items items
          ? items.list().stream()
              .filter(Members.class::isInstance)
              .map(Members.class::cast)
              .toList()
          : List.of();
    }
  }

  record Items(List<Json> list) implements Json {}
}
