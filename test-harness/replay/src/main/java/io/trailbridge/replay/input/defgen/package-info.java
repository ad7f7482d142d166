/** Table definitions from the files that GoldenGate's DEFGEN writes. */
@NullMarked
package io.trailbridge.replay.input.defgen;

import org.jspecify.annotations.NullMarked;
