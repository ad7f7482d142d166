/** Loads a source table's existing rows, and proves that its mirror agrees with it. */
@NullMarked
package io.trailbridge.replay.migration;

import org.jspecify.annotations.NullMarked;
