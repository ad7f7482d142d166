/** Tables, jobs, quotas and bills, kept in DuckDB. */
@NullMarked
package io.trailbridge.localbq.engine;

import org.jspecify.annotations.NullMarked;
