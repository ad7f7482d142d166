package io.trailbridge.localbq.write;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.rpc.Code;
import io.grpc.stub.StreamObserver;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.engine.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One AppendRows call. Requests are applied as they arrive, and answered in the same order, each no
 * sooner than its delay allows. Once the call is ending, further requests are dropped.
 */
final class AppendCall implements StreamObserver<AppendRowsRequest> {
  static final int LARGEST_REQUEST = 20 << 20;
  private static final Duration IDLE = Duration.ofMinutes(10);

  private final Service service;
  private final Streams streams;
  private final Map<String, AppendCall> writers;
  private final StreamObserver<AppendRowsResponse> client;
  private final AtomicBoolean ending = new AtomicBoolean();
  private CompletableFuture<?> answered = CompletableFuture.completedFuture(true);
  private MissingValueInterpretation missing = MissingValueInterpretation.NULL_VALUE;
  private @Nullable Appender appender;
  private Instant lastUsed;

  /** The writers are the latest connection to each stream. */
  AppendCall(
      Service service,
      Streams streams,
      Map<String, AppendCall> writers,
      StreamObserver<AppendRowsResponse> client) {
    this.service = service;
    this.streams = streams;
    this.writers = writers;
    this.client = client;
    this.lastUsed = service.clock().instant();
    service.meter().connections(1);
  }

  @Override
  public void onNext(AppendRowsRequest request) {
    try {
      if (!ending.get()) {
        check(request);
        serve(appenderFor(request), request);
      }
    } catch (RuntimeException e) {
      fail(StreamError.of(e));
    }
  }

  @Override
  public void onError(Throwable cancelled) {
    end(() -> {});
  }

  @Override
  public void onCompleted() {
    end(client::onCompleted);
  }

  private void check(AppendRowsRequest request) {
    Instant now = service.clock().instant();
    if (lastUsed.plus(IDLE).isBefore(now)) {
      throw new StreamError(
          Code.ABORTED, "Closing the stream because it has been inactive for 600 seconds.");
    }
    lastUsed = now;
    if (request.getSerializedSize() > LARGEST_REQUEST) {
      throw ServiceException.invalid(
          "MessageSize is too large. Max allow: "
              + LARGEST_REQUEST
              + " Actual: "
              + request.getSerializedSize());
    }
    if (request.hasArrowRows()) {
      throw ServiceException.unsupported("Arrow rows");
    }
    if (request.getDefaultMissingValueInterpretation()
        != MissingValueInterpretation.MISSING_VALUE_INTERPRETATION_UNSPECIFIED) {
      missing = request.getDefaultMissingValueInterpretation();
    }
  }

  /** Only a default stream can change its table or descriptor in the course of a connection. */
  private Appender appenderFor(AppendRowsRequest request) {
    Appender before = appender;
    String stream =
        request.getWriteStream().isEmpty() && before != null
            ? before.stream()
            : request.getWriteStream();
    boolean described = request.getProtoRows().hasWriterSchema();
    if (before != null
        && before.stream().equals(stream)
        && !(described && Streams.isDefault(stream))) {
      return before;
    }
    if (!described
        || stream.isEmpty()
        || (before != null && !(Streams.isDefault(stream) && Streams.isDefault(before.stream())))) {
      throw ServiceException.invalid(
          "A connection's first request must have the stream and the writer schema, and the stream"
              + " cannot change.");
    }
    AppendCall earlier = Streams.isDefault(stream) ? null : writers.put(stream, this);
    if (earlier != null && service.switches().isOn(Switch.SECOND_CONNECTION_ENDS_FIRST)) {
      earlier.fail(
          new StreamError(Code.ABORTED, "Another connection has been opened to the stream."));
    }
    appender =
        new Appender(
            service,
            streams,
            stream,
            RowDecoder.build(request.getProtoRows().getWriterSchema().getProtoDescriptor()));
    return appender;
  }

  private void serve(Appender target, AppendRowsRequest request) {
    MissingValueInterpretation interpretation = missing;
    Supplier<AppendRowsResponse> append = () -> respond(target, request, interpretation);
    switch (service.intercept(new Request("AppendRows", target.stream(), null))) {
      case Decision.Fail(Failure failure) -> throw failure.toException();
      case Decision.FailJob(Failure failure) ->
          answer(StreamError.of(failure.toException()).toResponse(target.stream()), Duration.ZERO);
      case Decision.DelayReply(Duration delay) -> answer(append.get(), delay);
      case Decision.LoseReply _ -> {
        AppendRowsResponse _ = append.get();
        throw Failure.UNAVAILABLE.toException();
      }
      case Decision.DeliverLate late -> {
        CompletionStage<?> _ = late.release().thenApply(_ -> append.get());
        throw Failure.UNAVAILABLE.toException();
      }
      default -> answer(append.get(), Duration.ZERO);
    }
  }

  private AppendRowsResponse respond(
      Appender target, AppendRowsRequest request, MissingValueInterpretation interpretation) {
    try {
      return target.append(request, interpretation);
    } catch (StreamError e) {
      if (e.isNotFound()
          || (e.isAboutStream() && service.switches().isOn(Switch.STREAM_ERRORS_END_CONNECTION))) {
        throw e;
      }
      return e.toResponse(target.stream());
    }
  }

  private synchronized void answer(AppendRowsResponse response, Duration delay) {
    CompletableFuture<?> due =
        delay.isZero() ? answered : CompletableFuture.allOf(answered, service.after(delay));
    answered = due.thenRun(() -> client.onNext(response));
  }

  private void fail(StreamError error) {
    end(() -> client.onError(error.toStatus()));
  }

  private synchronized void end(Runnable last) {
    if (ending.compareAndSet(false, true)) {
      writers.values().remove(this);
      service.meter().connections(-1);
      answered = answered.thenRun(last);
    }
  }
}
