package io.trailbridge.admin;

import io.trailbridge.change.Fault;
import io.trailbridge.config.SettingsException;
import java.util.List;

/** One result of a check. */
public record Finding(Level level, String text) {

  /** How much it matters. */
  public enum Level {
    OK,
    /** It costs money, or may stop Replicat some day. */
    NOTE,
    /** It will stop Replicat. */
    PROBLEM
  }

  static Finding ok(String text) {
    return new Finding(Level.OK, text);
  }

  static Finding note(String text) {
    return new Finding(Level.NOTE, text);
  }

  static Finding problem(String text) {
    return new Finding(Level.PROBLEM, text);
  }

  /** Runs a check, and turns a fault that would stop Replicat into a finding. */
  static void guard(List<Finding> findings, Runnable check) {
    try {
      check.run();
    } catch (Fault | SettingsException fault) {
      findings.add(problem(String.valueOf(fault.getMessage())));
    }
  }

  public boolean isProblem() {
    return level == Level.PROBLEM;
  }
}
