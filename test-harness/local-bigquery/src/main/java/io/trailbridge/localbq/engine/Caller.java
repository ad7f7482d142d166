package io.trailbridge.localbq.engine;

import tools.jackson.databind.JsonNode;

/** Who runs a statement. */
sealed interface Caller {
  /** The program that started the service. No quota, bill or delay applies to it. */
  record Owner() implements Caller {}

  /** A job of a client. */
  record Client(String project, String location, JsonNode defaultDataset) implements Caller {}
}
