package io.trailbridge.config;

import org.jspecify.annotations.Nullable;

/** How Google is reached. */
public record ConnectionSettings(@Nullable String projectId) {}
