package io.trailbridge.pipeline;

import io.trailbridge.change.Mark;
import io.trailbridge.change.TableRef;
import io.trailbridge.state.Slot;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline is doing.
 *
 * @param completeUpTo every table has all changes up to here
 * @param awaited the passing faults that are being retried
 * @param error what stopped the pipeline
 */
public record PipelineStatus(
    String pipeline,
    boolean auditLogMode,
    Mark completeUpTo,
    long backlogBytes,
    List<String> awaited,
    @Nullable String error,
    Map<TableRef, Slot.TableProgress> tables) {

  /** The text for Replicat's report. */
  public String report() {
    StringJoiner lines = new StringJoiner("\n");
    String health =
        error != null
            ? "STOPPED: " + error
            : awaited.isEmpty() ? "running" : "WAITING to " + String.join("; ", awaited);
    lines.add(
        "Pipeline %s (%s): %s"
            .formatted(pipeline, auditLogMode ? "audit log" : "stage and merge", health));
    lines.add(
        "Complete up to %s, committed %s; %s bytes in the journal"
            .formatted(completeUpTo.position(), completeUpTo.time(), backlogBytes));
    tables.forEach((table, progress) ->
        lines.add(
            "  %s: %s, %s".formatted(table, progress.watermark(), progress.counts().asMap())));
    return lines.toString();
  }
}
