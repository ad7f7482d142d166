/** Replicat's parameter file, and what it does to a trail on the way to a handler. */
@NullMarked
package io.trailbridge.replay.params;

import org.jspecify.annotations.NullMarked;
