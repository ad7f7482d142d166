/** GoldenGate's binary trail files. Whatever is not understood is refused, with its offset. */
@NullMarked
package io.trailbridge.replay.input.trail;

import org.jspecify.annotations.NullMarked;
