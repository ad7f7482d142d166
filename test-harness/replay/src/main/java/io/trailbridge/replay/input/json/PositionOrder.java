package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailPosition;
import java.util.HashMap;
import java.util.Map;

/**
 * Checks that operations are in trail order. They may share a position only if they are on
 * different tables, or are the delete and insert that a key change was split into.
 */
final class PositionOrder {
  private final Map<QualifiedName, Kind> atPosition = new HashMap<>();
  private TrailPosition position = TrailPosition.UNSET;

  /** Whether the operation can come next. */
  boolean admits(Entry.Operation operation) {
    int order = operation.position().compareTo(position);
    if (order > 0) {
      position = operation.position();
      atPosition.clear();
    }
    Kind earlier = atPosition.put(operation.table(), operation.kind());
    return order >= 0
        && (earlier == null || (earlier == Kind.DELETE && operation.kind() == Kind.INSERT));
  }
}
