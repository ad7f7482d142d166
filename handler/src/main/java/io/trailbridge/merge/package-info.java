/** The mirror: changes are journalled, folded, staged, and merged in guarded transactions. */
@NullMarked
package io.trailbridge.merge;

import org.jspecify.annotations.NullMarked;
