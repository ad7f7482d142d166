package io.trailbridge.localbq;

import java.util.EnumSet;
import java.util.Set;

/**
 * How the service behaves where BigQuery's behaviour is unknown or varies.
 *
 * @param on the switches that are on
 * @param lateAttempts how often the Write API refuses a new column or a re-created table before it
 *     sees the change
 */
public record Switches(Set<Switch> on, int lateAttempts) {
  public static final Switches DEFAULT = new Switches(Set.of(), 2);

  /** Every switch the other way. */
  public static final Switches OPPOSITE = new Switches(EnumSet.allOf(Switch.class), 2);

  public Switches {
    on = Set.copyOf(on);
  }

  public Switches with(Switch added) {
    Set<Switch> all = EnumSet.of(added);
    all.addAll(on);
    return new Switches(all, lateAttempts);
  }

  public Switches withLateAttempts(int attempts) {
    return new Switches(on, attempts);
  }

  public boolean isOn(Switch which) {
    return on.contains(which);
  }
}
