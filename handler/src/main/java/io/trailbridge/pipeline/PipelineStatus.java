package io.trailbridge.pipeline;

import static java.util.stream.Collectors.joining;

import io.trailbridge.change.Counts;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.state.Slot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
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
        "Complete up to %s; %s bytes in the journal"
            .formatted(place(completeUpTo.position(), completeUpTo.time()), backlogBytes));
    if (completeUpTo.position().inTrail()) {
      lines.add(
          "Lag %s s".formatted(Duration.between(completeUpTo.time(), Instant.now()).toSeconds()));
    }
    tables.entrySet().stream()
        .map(table ->
            "  %s: %s; up to %s"
                .formatted(
                    table.getKey(),
                    counts(table.getValue().counts()),
                    place(table.getValue().watermark(), table.getValue().time())))
        .sorted()
        .forEach(lines::add);
    return lines.toString();
  }

  private static String place(Position position, Instant time) {
    return position.inTrail() ? position + ", committed " + time : "the trail's start";
  }

  private static String counts(Counts counts) {
    return counts.asMap().entrySet().stream()
        .map(count ->
            count.getValue()
                + " "
                + count.getKey().name().toLowerCase(Locale.ROOT).replace('_', ' '))
        .collect(joining(", "));
  }
}
