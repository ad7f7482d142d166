package io.trailbridge.replay.input;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** A table's name, with its case kept. A part that is not given is empty. */
public record QualifiedName(String catalog, String schema, String table) {
  @Override
  public String toString() {
    return Stream.of(catalog, schema, table).filter(part -> !part.isEmpty()).collect(joining("."));
  }
}
