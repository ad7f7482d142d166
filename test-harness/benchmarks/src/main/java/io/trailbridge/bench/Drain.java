package io.trailbridge.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.TimeUnit;

/** Servers that acknowledge streamed rows and keep none, so that a timed run can send millions. */
final class Drain implements AutoCloseable {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
  private static final int LARGEST_APPEND = 20_000_000;

  private final Server write;
  private final HttpServer insertAll;

  Drain() throws IOException {
    write =
        NettyServerBuilder.forAddress(ANY_PORT)
            .maxInboundMessageSize(LARGEST_APPEND)
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .directExecutor()
            .addService(new Appends())
            .build()
            .start();
    insertAll = HttpServer.create(ANY_PORT, 0, "/", Drain::acknowledge);
    insertAll.start();
  }

  /** The site with its streamed rows sent here. */
  Site under(Site site) {
    return new Site(
        site.rest(), url(write.getPort()), url(insertAll.getAddress().getPort()), site.folder());
  }

  @Override
  public void close() {
    write.shutdownNow();
    insertAll.stop(0);
  }

  private static URI url(int port) {
    return URI.create("http://" + ANY_PORT.getHostString() + ":" + port);
  }

  private static void acknowledge(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      byte[] reply = "{}".getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  private static final class Appends extends BigQueryWriteGrpc.BigQueryWriteImplBase {
    @Override
    public void createWriteStream(
        CreateWriteStreamRequest request, StreamObserver<WriteStream> client) {
      client.onNext(
          request.getWriteStream().toBuilder()
              .setName(request.getParent() + "/streams/drain")
              .build());
      client.onCompleted();
    }

    @Override
    public StreamObserver<AppendRowsRequest> appendRows(StreamObserver<AppendRowsResponse> client) {
      return new StreamObserver<>() {
        @Override
        public void onNext(AppendRowsRequest request) {
          client.onNext(
              AppendRowsResponse.newBuilder()
                  .setAppendResult(AppendRowsResponse.AppendResult.getDefaultInstance())
                  .build());
        }

        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onCompleted() {
          client.onCompleted();
        }
      };
    }
  }
}
