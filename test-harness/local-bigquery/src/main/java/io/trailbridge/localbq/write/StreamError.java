package io.trailbridge.localbq.write;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.Any;
import com.google.rpc.Code;
import com.google.rpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.trailbridge.localbq.ServiceException;
import java.util.List;

/** A refusal by the Write API, in the shape from which Google's client makes its exceptions. */
final class StreamError extends RuntimeException {
  private final Status status;
  private final List<RowError> rows;
  private final StorageErrorCode detail;

  StreamError(Code code, String message) {
    this(code, message, List.of());
  }

  StreamError(Code code, String message, List<RowError> rows) {
    super(message);
    this.status = Status.newBuilder().setCode(code.getNumber()).setMessage(message).build();
    this.rows = rows;
    this.detail = StorageErrorCode.STORAGE_ERROR_CODE_UNSPECIFIED;
  }

  StreamError(Code code, StorageErrorCode detail, String entity, String message) {
    super(message);
    StorageError error =
        StorageError.newBuilder()
            .setCode(detail)
            .setEntity(entity)
            .setErrorMessage(message)
            .build();
    this.status =
        Status.newBuilder()
            .setCode(code.getNumber())
            .setMessage(message + " Entity: " + entity)
            .addDetails(Any.pack(error))
            .build();
    this.rows = List.of();
    this.detail = detail;
  }

  static StreamError of(RuntimeException e) {
    if (e instanceof StreamError error) {
      return error;
    }
    ServiceException refusal =
        e instanceof ServiceException known ? known : ServiceException.defect(e);
    Code code =
        switch (refusal.status()) {
          case 401 -> Code.UNAUTHENTICATED;
          case 403 ->
              refusal.reason().endsWith("Exceeded")
                  ? Code.RESOURCE_EXHAUSTED
                  : Code.PERMISSION_DENIED;
          case 404 -> Code.NOT_FOUND;
          case 500 -> Code.INTERNAL;
          case 503 -> Code.UNAVAILABLE;
          default -> Code.INVALID_ARGUMENT;
        };
    return new StreamError(code, String.valueOf(refusal.getMessage()));
  }

  /** Whether it is about the stream or its schema, which may end the RPC or only the request. */
  boolean isAboutStream() {
    return detail == StorageErrorCode.STREAM_FINALIZED
        || detail == StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS;
  }

  boolean isNotFound() {
    return status.getCode() == Code.NOT_FOUND_VALUE;
  }

  AppendRowsResponse toResponse(String stream) {
    return AppendRowsResponse.newBuilder()
        .setWriteStream(stream)
        .setError(status)
        .addAllRowErrors(rows)
        .build();
  }

  StatusRuntimeException toStatus() {
    return StatusProto.toStatusRuntimeException(status);
  }
}
