/** Gets folded rows into BigQuery: Avro files, the bucket, and expiring staging tables. */
@NullMarked
package io.trailbridge.stage;

import org.jspecify.annotations.NullMarked;
