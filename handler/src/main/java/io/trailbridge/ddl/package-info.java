/** Reads from DDL text what a trail's metadata cannot tell. */
@NullMarked
package io.trailbridge.ddl;

import org.jspecify.annotations.NullMarked;
