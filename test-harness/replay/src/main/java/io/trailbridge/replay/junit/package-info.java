/** For testing your own Replicat configuration from JUnit. */
@NullMarked
package io.trailbridge.replay.junit;

import org.jspecify.annotations.NullMarked;
