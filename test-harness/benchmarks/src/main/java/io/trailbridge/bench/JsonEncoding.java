package io.trailbridge.bench;

import com.google.cloud.bigquery.storage.v1.JsonToProtoMessage;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.protobuf.Descriptors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conversion inside Google's JsonStreamWriter. */
final class JsonEncoding implements Contender {
  private final RowShape shape;
  private final JsonRows json;
  private final Descriptors.Descriptor descriptor;
  private final List<List<@Nullable String[]>> batches;
  private final ProtoRows.Builder request = ProtoRows.newBuilder();

  JsonEncoding(Workload workload) {
    shape = workload.shape();
    json = new JsonRows(shape);
    descriptor = json.descriptor();
    batches = workload.batches();
  }

  @Override
  public void run() {
    batches.forEach(this::encode);
  }

  @Override
  public List<?> output(Readback readback) {
    return Readback.messages(
        shape, batches.stream().map(batch -> encode(batch).build().toByteArray()));
  }

  private ProtoRows.Builder encode(List<@Nullable String[]> batch) {
    request.clear();
    JsonToProtoMessage.INSTANCE
        .convertToProtoMessage(
            descriptor, json.schema, json.array(batch), /* ignoreUnknownFields= */ false)
        .forEach(message -> request.addSerializedRows(message.toByteString()));
    return request;
  }
}
