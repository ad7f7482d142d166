/** Checks GoogleSQL's names and types, and writes DuckDB SQL with the same meaning. */
@NullMarked
package io.trailbridge.localbq.translate;

import org.jspecify.annotations.NullMarked;
