/** Each setting declared once, and read into immutable records. */
@NullMarked
package io.trailbridge.config;

import org.jspecify.annotations.NullMarked;
