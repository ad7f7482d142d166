package io.trailbridge.replay.recovery;

import io.trailbridge.replay.replicat.HandlerProperties;

/** The two write protocols. */
enum Mode {
  AUDIT,
  MIRROR;

  HandlerProperties properties() {
    HandlerProperties named = HandlerProperties.minimal().forReplicat("RBQ");
    return this == AUDIT
        ? named.withSetting("auditLogMode", "true")
        : named.with("trailbridge.table.SHOP.CARS.history", "true");
  }
}
