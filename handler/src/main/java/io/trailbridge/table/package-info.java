/** Creates, claims and alters the tables in BigQuery, so that they fit their sources. */
@NullMarked
package io.trailbridge.table;

import org.jspecify.annotations.NullMarked;
