/** What both modes do with an operation: order it, drop it if it is a replay, and route it. */
@NullMarked
package io.trailbridge.pipeline;

import org.jspecify.annotations.NullMarked;
