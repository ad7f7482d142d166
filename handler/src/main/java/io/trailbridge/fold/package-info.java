/** Folds a batch of changes to the rows that a MERGE needs, in bounded heap. */
@NullMarked
package io.trailbridge.fold;

import org.jspecify.annotations.NullMarked;
