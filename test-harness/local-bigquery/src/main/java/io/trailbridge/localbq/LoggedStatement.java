package io.trailbridge.localbq;

import org.jspecify.annotations.Nullable;

/**
 * A statement that a client ran. A script has one for each of its statements that was reached.
 *
 * @param error why it failed, or null
 */
public record LoggedStatement(String jobId, String sql, long bytesBilled, @Nullable String error) {}
