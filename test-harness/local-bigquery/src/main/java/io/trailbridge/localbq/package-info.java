/** A strict BigQuery, Cloud Storage and Storage Write API on loopback, for tests and local runs. */
@NullMarked
package io.trailbridge.localbq;

import org.jspecify.annotations.NullMarked;
