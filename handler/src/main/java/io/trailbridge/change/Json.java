package io.trailbridge.change;

import tools.jackson.databind.json.JsonMapper;

/** The one JSON mapping of everything that the handler stores. */
public final class Json {
  private static final JsonMapper MAPPER = JsonMapper.shared();

  private Json() {}

  public static String write(Object value) {
    return MAPPER.writeValueAsString(value);
  }

  public static <T> T read(String json, Class<T> type) {
    return MAPPER.readValue(json, type);
  }
}
