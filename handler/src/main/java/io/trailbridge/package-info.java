/** The class that GoldenGate loads, and the wiring behind it. */
@NullMarked
package io.trailbridge;

import org.jspecify.annotations.NullMarked;
