/** The audit log: every change becomes a row, sent through committed streams with offsets. */
@NullMarked
package io.trailbridge.audit;

import org.jspecify.annotations.NullMarked;
