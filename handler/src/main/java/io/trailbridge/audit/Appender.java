package io.trailbridge.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import io.trailbridge.bigquery.NotYet;
import io.trailbridge.bigquery.Passing;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.pipeline.Services;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.table.Catalog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends chunks to one table, several at a time, so that it holds a gap-free prefix of them.
 *
 * <p>A chunk is only ever sent again unchanged and at the same offset. So if BigQuery says that the
 * offset is taken, it is taken by that very chunk.
 */
final class Appender {
  /**
   * BigQuery drops streams that are idle for three days, and recovery reads a stream's partitions.
   */
  private static final Duration STREAM_LIFE = Duration.ofDays(1);

  private final TableRef table;
  private final Services services;
  private final Streams streams;
  private final BiConsumer<Slot.OpenStream, Position> register;
  private final Deque<Chunk> unanswered = new ArrayDeque<>();
  private Slot.@Nullable OpenStream stream;
  private @Nullable Connection connection;
  private long openedAt;
  private long answeredRows;
  private long sentRows;

  /**
   * The last argument records a new stream, and the table's last position before it, in the state.
   */
  Appender(
      TableRef table,
      Services services,
      Streams streams,
      BiConsumer<Slot.OpenStream, Position> register) {
    this.table = table;
    this.services = services;
    this.streams = streams;
    this.register = register;
  }

  boolean needsStream() {
    return stream == null || System.nanoTime() - openedAt > STREAM_LIFE.toNanos();
  }

  /** Moves to a stream that is registered in the state. */
  void use(Slot.OpenStream newStream) {
    disconnect();
    stream = newStream;
    openedAt = System.nanoTime();
    answeredRows = 0;
  }

  /** Sends without waiting, unless the connection has to change. */
  void send(Chunk chunk) {
    if (connection == null || !connection.takes(chunk)) {
      awaitAll();
      disconnect();
    }
    unanswered.add(chunk);
    if (connection == null) {
      connect();
    } else {
      transmit(chunk);
    }
  }

  /** Reconnects without waiting, if the connection has ended with chunks unanswered. */
  void resendIfCutOff() {
    if (connection != null && !unanswered.isEmpty() && !connection.takes(unanswered.element())) {
      disconnect();
      connect();
    }
  }

  void awaitAll() {
    while (!unanswered.isEmpty()) {
      awaitOldest();
    }
  }

  /** Waits until the oldest chunk, if any, is stored, for as long as that takes. */
  void awaitOldest() {
    Chunk oldest = unanswered.peek();
    services
        .google()
        .retry()
        .run(
            "append to " + table,
            () -> {
              if (oldest != null && oldest.equals(unanswered.peek())) {
                receive(oldest);
              }
            });
  }

  void disconnect() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
    unanswered.forEach(chunk -> chunk.inDoubt = true);
  }

  private void connect() {
    connection =
        new Connection(
            services.google().clients().write(),
            requireNonNull(stream).name(),
            unanswered.element().format);
    sentRows = answeredRows;
    unanswered.forEach(this::transmit);
  }

  private void transmit(Chunk chunk) {
    chunk.format.stamp(chunk, requireNonNull(stream).tag());
    requireNonNull(connection).send(chunk, sentRows);
    sentRows += chunk.rows;
  }

  private void receive(Chunk oldest) {
    if (connection == null) {
      connect();
    }
    try {
      AppendRowsResponse reply = requireNonNull(connection).receive();
      if (reply.getRowErrorsCount() > 0) {
        throw refused(oldest, reply.getRowErrors(0));
      }
      boolean storedEarlier =
          oldest.inDoubt && reply.getError().getCode() == Status.Code.ALREADY_EXISTS.value();
      if (reply.hasError() && !storedEarlier) {
        throw StatusProto.toStatusRuntimeException(reply.getError());
      }
    } catch (RuntimeException failure) {
      disconnect();
      throw diagnose(failure, oldest.format.shape());
    }
    answeredRows += unanswered.remove().rows;
  }

  /** Mends what can be mended, and returns what to throw. */
  private RuntimeException diagnose(RuntimeException failure, Shape shape) {
    StorageError.StorageErrorCode detail = storageError(failure);
    if (detail == StorageError.StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS) {
      Layout layout =
          services.targets().catalog().reread(table).orElseThrow(() -> Catalog.gone(table));
      shape.columns().forEach(column -> layout.typeOf(column.name()));
      shape.own().values().forEach(layout::typeOf);
      return new NotYet("the Storage Write API does not see the new columns yet");
    }
    if (detail == StorageError.StorageErrorCode.KMS_SERVICE_ERROR) {
      return new NotYet("Cloud KMS is unavailable");
    }
    Status.Code code = Passing.grpcCode(failure);
    if (detail == StorageError.StorageErrorCode.STREAM_FINALIZED
        || Set.of(Status.Code.NOT_FOUND, Status.Code.OUT_OF_RANGE, Status.Code.ALREADY_EXISTS)
            .contains(code)) {
      replaceStream(shape);
      return new NotYet("its stream had ended, and was replaced");
    }
    return failure;
  }

  /**
   * Recovers as a restart would. If a newer process ended the stream, registering another fails.
   */
  private void replaceStream(Shape shape) {
    Position stored = streams.finish(shape, requireNonNull(stream)).last();
    unanswered.removeIf(chunk -> !chunk.last.isAfter(stored));
    Slot.OpenStream next = streams.create(table);
    register.accept(next, stored);
    use(next);
  }

  /** BigQuery's own words may quote the value, so only a column's name is taken from them. */
  private Fault refused(Chunk chunk, RowError error) {
    List<String> words = List.of(Names.folded(error.getMessage()).split("[\\s'\"`:,.]+", -1));
    String named =
        chunk.format.shape().columns().stream()
            .map(Shape.Column::name)
            .filter(name -> words.contains(Names.folded(name)))
            .collect(joining(", "));
    return new Fault(
        Fault.Kind.BAD_CHANGE,
        ("BigQuery refused the row of %s at %s%s. The table may have changed while Replicat ran:"
                + " start it again, so that it checks rows against the table as it is now.")
            .formatted(
                table,
                chunk.format.positionOf(chunk.bytes(), error.getIndex()),
                named.isEmpty() ? "" : ", naming " + named));
  }

  static StorageError.StorageErrorCode storageError(RuntimeException failure) {
    List<Any> details =
        Optional.ofNullable(StatusProto.fromThrowable(failure))
            .map(status -> status.getDetailsList())
            .orElse(List.of());
    for (Any detail : details) {
      if (detail.getTypeUrl().endsWith(".StorageError")) {
        try {
          return StorageError.parseFrom(detail.getValue()).getCode();
        } catch (InvalidProtocolBufferException e) {
          failure.addSuppressed(e);
        }
      }
    }
    return StorageError.StorageErrorCode.STORAGE_ERROR_CODE_UNSPECIFIED;
  }
}
