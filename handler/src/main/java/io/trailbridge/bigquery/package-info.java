/** Google's clients, and how they are used: credentials, retries, jobs and SQL quoting. */
@NullMarked
package io.trailbridge.bigquery;

import org.jspecify.annotations.NullMarked;
