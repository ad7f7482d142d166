package io.trailbridge.localbq;

/** Decides the fate of each request. It is called on the servers' threads, several at once. */
@FunctionalInterface
public interface Interceptor {
  Interceptor NONE = _ -> Decision.PROCEED;

  Decision decide(Request request);
}
