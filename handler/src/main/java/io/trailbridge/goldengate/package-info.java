/** Turns GoldenGate's objects into changes. Nothing below it knows GoldenGate's types. */
@NullMarked
package io.trailbridge.goldengate;

import org.jspecify.annotations.NullMarked;
