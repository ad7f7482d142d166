/** Reads GoogleSQL text into syntax trees. */
@NullMarked
package io.trailbridge.localbq.syntax;

import org.jspecify.annotations.NullMarked;
