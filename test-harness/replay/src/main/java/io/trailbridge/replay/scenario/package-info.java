/** Scenario files, and the checks that they make on BigQuery's tables. */
@NullMarked
package io.trailbridge.replay.scenario;

import org.jspecify.annotations.NullMarked;
