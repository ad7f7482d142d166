package io.trailbridge.config;

import java.util.List;
import java.util.stream.Stream;

/**
 * One property under {@code gg.handler.NAME.}: the single declaration that reading, suggestions and
 * the reference page all come from.
 *
 * @param byDefault the default as a user would type it, or as the reference page describes it
 * @param aliases the full keys of Oracle's that mean the same, strongest first, with {@code NAME}
 *     for the handler's name
 */
record Setting<T>(
    String name, Syntax<T> syntax, String byDefault, String meaning, List<String> aliases) {

  static final String OWN = "gg.handler.NAME.";
  static final String BQ = "gg.eventhandler.bq.";
  static final String GCS = "gg.eventhandler.gcs.";

  /** The full keys that set this, strongest first. */
  List<String> keys() {
    return Stream.concat(Stream.of(OWN + name), aliases.stream()).toList();
  }
}
