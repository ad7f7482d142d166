/** {@code trailbridge bench}: the handler beside the usual ways into BigQuery, on the same rows. */
@NullMarked
package io.trailbridge.bench;

import org.jspecify.annotations.NullMarked;
