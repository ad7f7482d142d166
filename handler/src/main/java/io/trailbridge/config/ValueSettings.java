package io.trailbridge.config;

import java.time.ZoneId;

/**
 * How values that do not fit are treated.
 *
 * @param sourceTimeZone the zone of source times that name none, where a column needs an instant
 */
public record ValueSettings(
    boolean adjustScale, boolean mapLargeNumbersAsStrings, ZoneId sourceTimeZone) {}
