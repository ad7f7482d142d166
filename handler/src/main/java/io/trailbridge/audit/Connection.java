package io.trailbridge.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.gax.grpc.GrpcCallContext;
import com.google.api.gax.rpc.ClientStream;
import com.google.api.gax.rpc.ResponseObserver;
import com.google.api.gax.rpc.StreamController;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.protobuf.Int64Value;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import io.trailbridge.bigquery.NotYet;
import io.trailbridge.bigquery.Retry;
import io.trailbridge.change.Bytes;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One AppendRows call, whose replies come in the order of its requests. Google's StreamWriter would
 * do too, but costs two threads for each table.
 */
final class Connection implements ResponseObserver<AppendRowsResponse> {
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(2);

  private final String stream;
  private final RowFormat format;
  private final BlockingQueue<Supplier<AppendRowsResponse>> replies = new LinkedBlockingQueue<>();
  private final ClientStream<AppendRowsRequest> requests;
  private volatile @Nullable StreamController controller;
  private volatile boolean ended;
  private boolean first = true;

  Connection(BigQueryWriteClient client, String stream, RowFormat format) {
    this.stream = stream;
    this.format = format;
    // Outside the US, Google routes the call by this header.
    Map<String, List<String>> routing =
        Map.of(
            "x-goog-request-params", List.of("write_stream=" + URLEncoder.encode(stream, UTF_8)));
    this.requests =
        client
            .appendRowsCallable()
            .splitCall(this, GrpcCallContext.createDefault().withExtraHeaders(routing));
  }

  /** Whether a chunk can go on this connection. BigQuery ends those that have been idle. */
  boolean takes(Chunk chunk) {
    return !ended && format.equals(chunk.format);
  }

  void send(Chunk chunk, long offset) {
    Bytes rows = chunk.bytes();
    // The bytes are a ProtoRows message already. As an unknown field they go out unparsed.
    UnknownFieldSet.Field encoded =
        UnknownFieldSet.Field.newBuilder()
            .addLengthDelimited(UnsafeByteOperations.unsafeWrap(rows.array(), 0, rows.size()))
            .build();
    AppendRowsRequest.ProtoData.Builder data =
        AppendRowsRequest.ProtoData.newBuilder()
            .setUnknownFields(
                UnknownFieldSet.newBuilder()
                    .addField(AppendRowsRequest.ProtoData.ROWS_FIELD_NUMBER, encoded)
                    .build());
    AppendRowsRequest.Builder request =
        AppendRowsRequest.newBuilder().setOffset(Int64Value.of(offset));
    if (first) {
      request.setWriteStream(stream).setTraceId("trailbridge");
      data.setWriterSchema(format.schema());
      first = false;
    }
    requests.send(request.setProtoRows(data).build());
  }

  /** Waits for the next reply, or throws whatever ended the call. */
  AppendRowsResponse receive() {
    try {
      Supplier<AppendRowsResponse> reply =
          replies.poll(REPLY_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
      if (reply == null) {
        throw new NotYet("no reply in " + REPLY_TIMEOUT.toSeconds() + " s");
      }
      return reply.get();
    } catch (InterruptedException e) {
      throw Retry.interrupted("append to " + format.shape().table(), e);
    }
  }

  void close() {
    StreamController call = controller;
    if (call != null) {
      call.cancel();
    }
  }

  @Override
  public void onStart(StreamController call) {
    controller = call;
  }

  @Override
  public void onResponse(AppendRowsResponse response) {
    replies.add(() -> response);
  }

  @Override
  public void onError(Throwable cause) {
    ended = true;
    replies.add(() -> {
      throw cause instanceof RuntimeException fault ? fault : new NotYet(cause.toString());
    });
  }

  @Override
  public void onComplete() {
    onError(new NotYet("BigQuery closed the connection"));
  }
}
