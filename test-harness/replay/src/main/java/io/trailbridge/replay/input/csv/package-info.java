/** Table extracts in CSV, as SQL*Plus and SQLcl spool them. */
@NullMarked
package io.trailbridge.replay.input.csv;

import org.jspecify.annotations.NullMarked;
