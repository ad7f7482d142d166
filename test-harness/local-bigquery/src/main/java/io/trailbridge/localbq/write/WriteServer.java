package io.trailbridge.localbq.write;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamResponse;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.bigquery.storage.v1.WriteStreamView;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.engine.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The gRPC server. */
public final class WriteServer implements AutoCloseable {
  private static final Duration CALL_TIME = Duration.ofMillis(100);

  private final Service service;
  private final Streams streams;
  private final Map<String, AppendCall> writers = new ConcurrentHashMap<>();
  private final Server server;

  public WriteServer(Service service) throws IOException {
    this.service = service;
    this.streams = new Streams(service);
    this.server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
            // Above BigQuery's limit, so that a request just over it gets BigQuery's own refusal.
            .maxInboundMessageSize(4 * AppendCall.LARGEST_REQUEST)
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addService(new Methods())
            .build()
            .start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getPort());
  }

  @Override
  public void close() {
    server.shutdownNow();
  }

  private <T> void unary(
      String method, String resource, StreamObserver<T> client, Supplier<T> work) {
    Supplier<T> apply = () -> service.database().transaction(work);
    try {
      service.clock().spend(CALL_TIME);
      T response =
          switch (service.intercept(new Request(method, resource, null))) {
            case Decision.Fail(Failure failure) -> throw failure.toException();
            case Decision.LoseReply _ -> {
              T _ = apply.get();
              throw Failure.UNAVAILABLE.toException();
            }
            case Decision.DeliverLate late -> {
              CompletionStage<?> _ = late.release().thenApply(_ -> apply.get());
              throw Failure.UNAVAILABLE.toException();
            }
            case Decision.DelayReply(Duration delay) -> {
              T early = apply.get();
              service.after(delay).join();
              yield early;
            }
            default -> apply.get();
          };
      client.onNext(response);
      client.onCompleted();
    } catch (RuntimeException e) {
      client.onError(StreamError.of(e).toStatus());
    }
  }

  private final class Methods extends BigQueryWriteGrpc.BigQueryWriteImplBase {
    @Override
    public void createWriteStream(
        CreateWriteStreamRequest request, StreamObserver<WriteStream> client) {
      unary(
          "CreateWriteStream",
          request.getParent(),
          client,
          () -> streams.create(request.getParent(), request.getWriteStream().getType()));
    }

    @Override
    public void getWriteStream(GetWriteStreamRequest request, StreamObserver<WriteStream> client) {
      unary(
          "GetWriteStream",
          request.getName(),
          client,
          () -> {
            WriteStream stream = streams.describe(request.getName());
            return request.getView() == WriteStreamView.FULL
                ? stream
                : stream.toBuilder().clearTableSchema().build();
          });
    }

    @Override
    public void finalizeWriteStream(
        FinalizeWriteStreamRequest request, StreamObserver<FinalizeWriteStreamResponse> client) {
      unary(
          "FinalizeWriteStream",
          request.getName(),
          client,
          () ->
              FinalizeWriteStreamResponse.newBuilder()
                  .setRowCount(streams.finish(request.getName()))
                  .build());
    }

    @Override
    public StreamObserver<AppendRowsRequest> appendRows(StreamObserver<AppendRowsResponse> client) {
      return new AppendCall(service, streams, writers, client);
    }
  }
}
