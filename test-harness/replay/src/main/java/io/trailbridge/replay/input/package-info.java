/** What every input format is read into: the events of a trail. */
@NullMarked
package io.trailbridge.replay.input;

import org.jspecify.annotations.NullMarked;
