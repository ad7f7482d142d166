/** Parses GoldenGate's text into typed values, exactly or not at all. One parser per type. */
@NullMarked
package io.trailbridge.value;

import org.jspecify.annotations.NullMarked;
