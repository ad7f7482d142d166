package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Commit;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.json.JsonRecords.Place;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one record of a capture says, before its values have types. */
sealed interface Entry {
  /** A DDL statement, as {@link JsonWriter} writes it. */
  record Statement(Place place, TrailEvent.Ddl ddl) implements Entry {}

  /** An operation and where it was found. */
  record Found(Place place, Operation operation) implements Entry {}

  /**
   * Two records are the same operation, delivered twice, exactly if these are equal.
   *
   * @param definition the table's definition from here on, if {@link JsonWriter} wrote one
   */
  record Operation(
      QualifiedName table,
      Kind kind,
      TrailPosition position,
      Commit commit,
      Mark mark,
      List<String> primaryKeys,
      Map<String, String> tokens,
      Map<String, Json.Scalar> before,
      Map<String, Json.Scalar> after,
      @Nullable TableDefinition definition) {}

  /** An operation's place in its source transaction. */
  enum Mark {
    BEGIN,
    MIDDLE,
    END,
    WHOLE,
    UNKNOWN;

    boolean begins() {
      return this == BEGIN || this == WHOLE;
    }

    boolean ends() {
      return this == END || this == WHOLE;
    }

    boolean continues() {
      return this == BEGIN || this == MIDDLE;
    }
  }
}
