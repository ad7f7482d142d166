/**
 * Stands in for Replicat: loads a handler, delivers a trail to it, and restarts it after a crash.
 */
@NullMarked
package io.trailbridge.replay.replicat;

import org.jspecify.annotations.NullMarked;
