package io.trailbridge.localbq;

import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** What becomes of a request. Decisions about jobs let any other request proceed. */
public sealed interface Decision {
  Decision PROCEED = new Proceed();
  Decision LOSE_REPLY = new LoseReply();

  /** The request is served normally. */
  record Proceed() implements Decision {}

  /** The call fails and nothing is applied. An append ends its connection. */
  record Fail(Failure failure) implements Decision {}

  /** The call is accepted, but its job ends with this error, or its append with it in band. */
  record FailJob(Failure failure) implements Decision {}

  /** The request is applied, and the caller is told that the service is unavailable. */
  record LoseReply() implements Decision {}

  /** The request is applied at once and answered late. Other requests are not held up. */
  record DelayReply(Duration delay) implements Decision {}

  /** The job is reported as running, and takes effect after this much real time. */
  record DelayJob(Duration delay) implements Decision {}

  /** The job is reported as running, and takes effect on the thread that completes the release. */
  record HoldJob(CompletionStage<?> release) implements Decision {}

  /**
   * The caller is told that the service is unavailable, but the request arrives after all: it is
   * applied on the thread that completes the release.
   */
  record DeliverLate(CompletionStage<?> release) implements Decision {}
}
