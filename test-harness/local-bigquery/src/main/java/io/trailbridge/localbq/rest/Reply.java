package io.trailbridge.localbq.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP response. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Reply(int status, Map<String, String> headers, byte[] body) {
  static final Reply NO_CONTENT = new Reply(204, Map.of(), new byte[0]);

  static Reply of(JsonNode json) {
    return of(200, json);
  }

  static Reply of(ServiceException error) {
    ObjectNode json = Json.object();
    ObjectNode body =
        json.putObject("error").put("code", error.status()).put("message", error.getMessage());
    body.putArray("errors")
        .addObject()
        .put("message", error.getMessage())
        .put("domain", "global")
        .put("reason", error.reason());
    return of(error.status(), json);
  }

  private static Reply of(int status, JsonNode json) {
    return new Reply(
        status,
        Map.of("Content-Type", "application/json; charset=UTF-8"),
        json.toString().getBytes(UTF_8));
  }
}
