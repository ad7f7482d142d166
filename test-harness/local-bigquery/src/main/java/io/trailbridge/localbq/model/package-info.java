/** BigQuery's types, values and table definitions, with the rules that they obey. */
@NullMarked
package io.trailbridge.localbq.model;

import org.jspecify.annotations.NullMarked;
