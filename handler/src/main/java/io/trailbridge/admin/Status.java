package io.trailbridge.admin;

import io.trailbridge.bigquery.Google;
import io.trailbridge.config.Settings;
import io.trailbridge.metrics.Snapshot;
import io.trailbridge.pipeline.PipelineStatus;
import io.trailbridge.state.Lease;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import java.util.List;
import java.util.Optional;

/** How a pipeline is doing, as seen from outside its process. */
public record Status(Health health, PipelineStatus details) {

  /** The pipeline's condition in a word. */
  public enum Health {
    RUNNING,
    /** It is retrying a passing fault. */
    WAITING,
    /** It stopped with every change in its table. */
    STOPPED,
    FAILED,
    /** It was running on this host, and its process is gone. */
    CRASHED,
    /** It has not stopped cleanly, and this host knows no more. It may be running on another. */
    UNKNOWN
  }

  /** Asks the running process's snapshot, which needs no BigQuery, or else the state table. */
  public static Status of(Settings settings) {
    Optional<Snapshot> snapshot = Snapshot.read(settings.pipeline());
    if (snapshot.filter(Snapshot::writerIsAlive).isPresent()) {
      PipelineStatus live = snapshot.get().status();
      Health busy = live.awaited().isEmpty() ? Health.RUNNING : Health.WAITING;
      return new Status(live.error() == null ? busy : Health.FAILED, live);
    }
    try (Google google = Operator.connect(settings)) {
      StateTable state = new StateTable(google, settings);
      if (state.load()) {
        return recorded(settings.pipeline().name(), state, snapshot);
      }
      return snapshot
          .map(Snapshot::status)
          .map(last -> new Status(last.error() == null ? Health.STOPPED : Health.FAILED, last))
          .orElseThrow(() -> Refusal.neverRun(settings, state.table()));
    }
  }

  private static Status recorded(String pipeline, StateTable state, Optional<Snapshot> snapshot) {
    Lease lease = state.lease();
    // A fault in starting, or one that cut BigQuery off, is known only to the host.
    String error = snapshot.map(last -> last.status().error()).orElse(lease.lastError());
    long backlog =
        lease.clean() ? 0 : snapshot.map(last -> last.status().backlogBytes()).orElse(0L);
    Health health = Health.UNKNOWN;
    if (error != null) {
      health = Health.FAILED;
    } else if (lease.clean()) {
      health = Health.STOPPED;
    } else if (snapshot.map(Snapshot::process).isPresent()) {
      health = Health.CRASHED;
    }
    return new Status(
        health,
        new PipelineStatus(
            pipeline,
            lease.auditLogMode(),
            state.progress().head(),
            backlog,
            List.of(),
            error,
            state.all(Slot.TABLE)));
  }
}
