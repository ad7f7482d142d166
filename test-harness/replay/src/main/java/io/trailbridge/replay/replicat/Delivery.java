package io.trailbridge.replay.replicat;

import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * How Replicat cuts a trail into target transactions, and the habits that it shows on the way. No
 * choice here may change what ends up in a table.
 *
 * @param groupOps {@code GROUPTRANSOPS}: the operations after which a group may commit
 * @param maxTransOps {@code MAXTRANSOPS}: the operations at which a source transaction is split
 * @param seed decides the order of setters and the moments of quirks
 */
public record Delivery(int groupOps, int maxTransOps, Set<Quirk> quirks, long seed) {
  public static final int DEFAULT_GROUP_OPS = 1000;
  public static final int NEVER_SPLIT = Integer.MAX_VALUE;

  /** Behaviour that some installations have and others do not. */
  public enum Quirk {
    /** A table's metadata comes before {@code transactionBegin} where it can, not inside. */
    METADATA_BEFORE_BEGIN,
    /** A space, not a colon, separates a date from its time. */
    SPACE_IN_DATES,
    /** Updates come in the older record types, with no more before image than they need. */
    OLD_UPDATE_RECORDS,
    /** In a unified update, an unchanged key is in the before image alone. */
    KEY_ONLY_IN_BEFORE,
    /** Some groups are rolled back, then delivered again at the same positions. */
    ROLL_BACK_AND_REPEAT,
    /** Another thread keeps calling {@code reportStatus}. */
    STATUS_FROM_A_TIMER
  }

  public Delivery {
    if (groupOps < 1 || maxTransOps < 1) {
      throw new IllegalArgumentException("A group must hold at least one operation");
    }
    quirks = Set.copyOf(quirks);
  }

  public static Delivery groupsOf(int groupOps) {
    return new Delivery(groupOps, NEVER_SPLIT, Set.of(), 0);
  }

  /** A random mix of quirks, in groups of up to about twice this size. */
  public Delivery varied(SplittableRandom random) {
    Set<Quirk> chosen = EnumSet.allOf(Quirk.class);
    chosen.removeIf(_ -> random.nextBoolean());
    int size = groupOps / 2 + 1 + random.nextInt(Math.min(groupOps, 1_000_000) + 1);
    return new Delivery(
        size, random.nextInt(3) == 0 ? size : NEVER_SPLIT, chosen, random.nextLong());
  }

  boolean has(Quirk quirk) {
    return quirks.contains(quirk);
  }
}
