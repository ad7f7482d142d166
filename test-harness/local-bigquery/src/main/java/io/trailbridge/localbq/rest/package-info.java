/** The REST APIs of BigQuery and Cloud Storage. */
@NullMarked
package io.trailbridge.localbq.rest;

import org.jspecify.annotations.NullMarked;
