/** The Storage Write API, over gRPC. */
@NullMarked
package io.trailbridge.localbq.write;

import org.jspecify.annotations.NullMarked;
