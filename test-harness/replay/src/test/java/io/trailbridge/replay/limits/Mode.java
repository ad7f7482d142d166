package io.trailbridge.replay.limits;

import io.trailbridge.replay.replicat.HandlerProperties;

/** The handler's two protocols. */
enum Mode {
  AUDIT,
  MIRROR;

  HandlerProperties properties() {
    return HandlerProperties.minimal().withSetting("auditLogMode", Boolean.toString(this == AUDIT));
  }
}
