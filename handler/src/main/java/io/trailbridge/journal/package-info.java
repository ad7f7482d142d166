/** The local log that makes a mirror's changes durable until they are merged. */
@NullMarked
package io.trailbridge.journal;

import org.jspecify.annotations.NullMarked;
