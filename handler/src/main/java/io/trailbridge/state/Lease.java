package io.trailbridge.state;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which deployment holds a pipeline, and how its last run ended.
 *
 * @param format of the state table's rows
 * @param identity also kept in the deployment's folder; null after a take-over, until one starts
 * @param run tells a process that it was its own claim that took effect
 * @param clean whether the last run stopped with every change in its table
 * @param mustOverlap whether a journal was abandoned, so that Replicat has to repeat what it held
 */
public record Lease(
    int format,
    boolean auditLogMode,
    @Nullable String identity,
    String run,
    boolean clean,
    boolean mustOverlap,
    @Nullable String lastError) {

  public static final int FORMAT = 1;

  public Lease takenOver() {
    return new Lease(format, auditLogMode, null, newRun(), clean, mustOverlap || !clean, lastError);
  }

  public Lease overlapped() {
    return new Lease(format, auditLogMode, identity, run, clean, false, lastError);
  }

  public Lease stoppedCleanly() {
    return new Lease(format, auditLogMode, identity, run, true, mustOverlap, null);
  }

  public Lease failed(String error) {
    return new Lease(format, auditLogMode, identity, run, false, mustOverlap, error);
  }

  /** The same lease under a new run, for a command that only has to fence the old one. */
  public Lease renewed() {
    return new Lease(format, auditLogMode, identity, newRun(), clean, mustOverlap, lastError);
  }

  Lease heldBy(String holder) {
    return new Lease(format, auditLogMode, holder, newRun(), false, mustOverlap, lastError);
  }

  private static String newRun() {
    return UUID.randomUUID().toString();
  }
}
