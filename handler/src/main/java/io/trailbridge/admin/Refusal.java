package io.trailbridge.admin;

import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;

/** A command that cannot be carried out. The message says why, and what to do. */
public final class Refusal extends RuntimeException {
  Refusal(String message) {
    super(message);
  }

  static Refusal neverRun(Settings settings, TableRef stateTable) {
    return new Refusal(
        "Pipeline %s has never run: there is no table %s. If it goes by its Replicat's name, give the parameter file with --params."
            .formatted(settings.pipeline().name(), stateTable));
  }
}
