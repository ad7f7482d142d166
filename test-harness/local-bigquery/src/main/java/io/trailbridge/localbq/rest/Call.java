package io.trailbridge.localbq.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.TableId;
import java.net.URI;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request that has been read in full.
 *
 * @param parts what the wildcards of its route matched
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Call(
    List<String> parts,
    Map<String, String> parameters,
    com.sun.net.httpserver.Headers headers,
    byte[] body,
    URI base) {
  String part(int index) {
    return parts.get(index);
  }

  /** The table that the first three parts name. */
  TableId table() {
    return new TableId(part(0), part(1), part(2));
  }

  String parameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  long number(String name, long fallback) {
    String text = parameter(name);
    if (!text.matches("\\d{0,18}")) {
      throw ServiceException.invalid("Invalid value for " + name + ": " + text);
    }
    return text.isEmpty() ? fallback : Long.parseLong(text);
  }

  String header(String name) {
    return requireNonNullElse(headers.getFirst(name), "");
  }

  ObjectNode json() {
    return body.length == 0 ? Json.object() : Json.parseObject(new String(body, UTF_8));
  }

  /**
   * The page of a list that this call asks for. A token is the key of the item before the page, so
   * that deleting while listing skips nothing.
   */
  ObjectNode page(String property, List<? extends JsonNode> all, String key, int defaultSize) {
    String token = parameter("pageToken");
    List<String> keys = all.stream().map(item -> item.path(key).asString()).toList();
    int start =
        keys.contains(token)
            ? keys.indexOf(token) + 1
            : (int) keys.stream().takeWhile(k -> k.compareTo(token) < 0).count();
    int end = Math.min(start + Math.clamp(number("maxResults", defaultSize), 1, 1_000), all.size());
    ObjectNode page = Json.object();
    all.subList(start, end).forEach(item -> page.withArrayProperty(property).add(item));
    return end < all.size() ? page.put("nextPageToken", keys.get(end - 1)) : page;
  }
}
