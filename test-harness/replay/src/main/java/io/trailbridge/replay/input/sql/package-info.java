/** Turns an Oracle-style SQL script into a trail, by running it on H2. */
@NullMarked
package io.trailbridge.replay.input.sql;

import org.jspecify.annotations.NullMarked;
