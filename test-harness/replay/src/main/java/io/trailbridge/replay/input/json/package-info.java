/** The output of GoldenGate's JSON formatters, in operation and row format. */
@NullMarked
package io.trailbridge.replay.input.json;

import org.jspecify.annotations.NullMarked;
