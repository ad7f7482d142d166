/** A source table read from its database. */
@NullMarked
package io.trailbridge.replay.input.jdbc;

import org.jspecify.annotations.NullMarked;
