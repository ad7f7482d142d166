package io.trailbridge.replay.replicat;

import io.trailbridge.replay.input.TrailPosition;

/** Watches a Replicat from its own thread. An exception from here stops it. */
public interface Observer {
  Observer NONE = new Observer() {};

  /** The handler is about to get this callback, or the checkpoint is about to move. */
  default void before(String step) {}

  /** The handler is about to commit everything up to this position. */
  default void committing(TrailPosition position) {}

  default void checkpointed(Checkpoint checkpoint) {}
}
