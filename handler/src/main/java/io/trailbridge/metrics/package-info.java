/** Tells the outside how a running pipeline is doing: in a file, over JMX and to Prometheus. */
@NullMarked
package io.trailbridge.metrics;

import org.jspecify.annotations.NullMarked;
