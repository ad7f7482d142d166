package io.trailbridge.localbq.write;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.RowError;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Int64Value;
import com.google.rpc.Code;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.engine.RowStore;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Temporals;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies the requests that follow one stream name and descriptor on a connection. */
final class Appender {
  private final Service service;
  private final Streams streams;
  private final String stream;
  private final Descriptor descriptor;
  private final List<String> columns;
  private @Nullable Table decoded;
  private @Nullable RowDecoder decoder;
  private int knownFields = Integer.MAX_VALUE;

  Appender(Service service, Streams streams, String stream, Descriptor descriptor) {
    this.service = service;
    this.streams = streams;
    this.stream = stream;
    this.descriptor = descriptor;
    this.columns = descriptor.getFields().stream().map(RowDecoder::column).toList();
  }

  String stream() {
    return stream;
  }

  AppendRowsResponse append(AppendRowsRequest request, MissingValueInterpretation missing) {
    long offset = request.hasOffset() ? request.getOffset().getValue() : -1;
    Streams.Appended appended =
        service
            .database()
            .transaction(() ->
                streams.append(stream, offset, columns, table -> rows(table, request, missing)));
    service.meter().appended(request.getProtoRows().getRows().getSerializedSize());
    AppendRowsResponse.Builder response = AppendRowsResponse.newBuilder().setWriteStream(stream);
    AppendRowsResponse.AppendResult.Builder result = response.getAppendResultBuilder();
    if (offset >= 0) {
      result.setOffset(Int64Value.of(appended.offset()));
    }
    if (appended.table().fields().size() > knownFields) {
      response.setUpdatedSchema(Streams.schema(appended.table()));
    }
    knownFields = appended.table().fields().size();
    return response.build();
  }

  private List<@Nullable Object[]> rows(
      Table table, AppendRowsRequest request, MissingValueInterpretation missing) {
    if (decoder == null || !table.equals(decoded)) {
      decoder = new RowDecoder(descriptor, table.fields());
      decoded = table;
    }
    List<ByteString> messages = request.getProtoRows().getRows().getSerializedRowsList();
    if (messages.isEmpty()) {
      throw ServiceException.invalid("Rows must be specified.");
    }
    @Nullable Object[] start = service.defaults(table);
    for (int i = 0; i < start.length; i++) {
      String name = table.fields().get(i).name();
      if (start[i] != null
          && columns.stream().anyMatch(name::equalsIgnoreCase)
          && request.getMissingValueInterpretationsOrDefault(name, missing)
              != MissingValueInterpretation.DEFAULT_VALUE) {
        start[i] = null;
      }
    }
    LocalDate today = Temporals.inUtc(service.clock().instant()).toLocalDate();
    List<@Nullable Object[]> rows = new ArrayList<>(messages.size());
    List<RowError> errors = new ArrayList<>();
    for (int i = 0; i < messages.size(); i++) {
      try {
        @Nullable Object[] row = decoder.decode(messages.get(i).newCodedInput(), start.clone());
        RowStore.fit(table.fields(), row);
        RowStore.checkStreamable(table, row, today);
        rows.add(row);
      } catch (IOException | ServiceException e) {
        errors.add(
            RowError.newBuilder()
                .setIndex(i)
                .setCode(RowError.RowErrorCode.FIELDS_ERROR)
                .setMessage(String.valueOf(e.getMessage()))
                .build());
      }
    }
    if (!errors.isEmpty()) {
      throw new StreamError(
          Code.INVALID_ARGUMENT,
          "Errors found while processing rows. Please refer to the row_errors field for details."
              + " The list may not be complete because of the size limitations. Entity: "
              + stream,
          service.switches().isOn(Switch.ONLY_FIRST_ROW_ERROR) ? errors.subList(0, 1) : errors);
    }
    return rows;
  }
}
