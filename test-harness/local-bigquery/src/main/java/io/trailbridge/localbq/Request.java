package io.trailbridge.localbq;

import org.jspecify.annotations.Nullable;

/**
 * A request as an {@link Interceptor} sees it.
 *
 * @param method Google's name for the call, such as {@code jobs.insert} or {@code AppendRows}
 * @param resource what it addresses: a table, stream or object, or for a job its id
 * @param sql the text of a query job
 */
public record Request(String method, String resource, @Nullable String sql) {
  /** Whether this call starts a query or load job. */
  public boolean startsJob() {
    return method.equals("jobs.insert") || method.equals("jobs.query");
  }
}
