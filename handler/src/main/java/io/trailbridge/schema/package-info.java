/** From a source table to a BigQuery table: names, types, and rows encoded to fit them. */
@NullMarked
package io.trailbridge.schema;

import org.jspecify.annotations.NullMarked;
