/** The vocabulary of a change stream: tables, operations, positions and row images. */
@NullMarked
package io.trailbridge.change;

import org.jspecify.annotations.NullMarked;
