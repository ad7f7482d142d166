/** The {@code trailbridge} command line. */
@NullMarked
package io.trailbridge.replay.cli;

import org.jspecify.annotations.NullMarked;
