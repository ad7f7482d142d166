package io.trailbridge.replay.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.gax.grpc.GrpcCallContext;
import com.google.api.gax.rpc.ApiException;
import com.google.api.gax.rpc.BidiStream;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.ExternalTableDefinition;
import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.cloud.bigquery.storage.v1.TableName;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.Int64Value;
import io.trailbridge.localbq.Switch;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.HandlerProperties;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Asks a BigQuery the questions that Google's documents leave open, and answers each as the {@link
 * Switch} of the local BigQuery that would imitate it.
 */
final class Probes {
  private static final DescriptorProto ROW = Int64Value.getDescriptor().toProto();

  private static final Duration PAST_EXPIRY = Duration.ofDays(3).plusHours(6);

  /** One of the samples that Google publishes for its own tutorials. */
  private static final String PUBLIC_AVRO =
      "gs://cloud-samples-data/bigquery/us-states/us-states.avro";

  private final RemoteSite site;
  private final BigQueryWriteClient writer;

  Probes(RemoteSite site) {
    this.site = site;
    this.writer = site.clients().write();
    site.execute("CREATE SCHEMA `probes`");
  }

  Map<Switch, Boolean> answers() {
    return new EnumMap<>(
        Map.of(
            Switch.SECOND_FINALIZE_FAILS, secondFinalizeFails(),
            Switch.SECOND_CONNECTION_ENDS_FIRST, secondConnectionEndsFirst(),
            Switch.TRANSACTIONS_MISS_FRESH_ROWS, transactionsMissFreshRows(),
            Switch.TRUNCATE_FRESH_ROWS, truncatesFreshRows()));
  }

  /** Leaves a stream idle until it must have expired. The argument passes that much time. */
  boolean expiredStreamFinalizes(Consumer<Duration> wait) {
    String stream = streamWithARow("expired");
    wait.accept(PAST_EXPIRY);
    return !fails(() -> writer.finalizeWriteStream(stream));
  }

  /** Why a script cannot read a temporary external table, if it cannot. */
  Optional<String> refusalOfTableDefinitions() throws InterruptedException {
    QueryJobConfiguration script =
        QueryJobConfiguration.newBuilder(
                "BEGIN TRANSACTION; SELECT COUNT(*) FROM states; COMMIT TRANSACTION;")
            .addTableDefinition(
                "states", ExternalTableDefinition.of(PUBLIC_AVRO, FormatOptions.avro()))
            .build();
    try {
      site.clients().bigQuery().query(script);
      return Optional.empty();
    } catch (BigQueryException e) {
      return Optional.of(e.getMessage());
    }
  }

  /**
   * The handler's report after ten updates to neighbouring keys of a mirror with this many rows.
   */
  String reportOfASmallMerge(int rows) {
    String load =
        """
        CREATE TABLE probes.mirror (id NUMBER(9) PRIMARY KEY, n NUMBER(9), filler VARCHAR2(1000));
        INSERT INTO probes.mirror SELECT LEVEL, 0, RPAD(LEVEL, 1000, 'x') FROM dual CONNECT BY LEVEL <= %d;
        COMMIT;
        """
            .formatted(rows);
    HandlerProperties properties = HandlerProperties.minimal().withSetting("mergeInterval", "0");
    site.replay(properties, null).run(SqlScript.of(load));
    return site.replay(properties, null)
        .run(SqlScript.of(load + "UPDATE probes.mirror SET n = 1 WHERE id <= 10"))
        .status();
  }

  private boolean secondFinalizeFails() {
    String stream = streamWithARow("finalized");
    writer.finalizeWriteStream(stream);
    return fails(() -> writer.finalizeWriteStream(stream));
  }

  private boolean secondConnectionEndsFirst() {
    String stream = newStream("connected");
    try (Connection first = new Connection(stream);
        Connection second = new Connection(stream)) {
      assertThat(first.appends(0)).isTrue();
      assertThat(second.appends(1)).as("a second connection can append").isTrue();
      return !first.appends(2);
    }
  }

  private boolean transactionsMissFreshRows() {
    streamWithARow("fresh");
    site.execute("CREATE TABLE `probes.seen` (value INT64)");
    site.execute(
        "BEGIN TRANSACTION; INSERT INTO `probes.seen` (value) SELECT value FROM `probes.fresh`;"
            + " COMMIT TRANSACTION;");
    return site.query("SELECT value FROM `probes.seen`").orElseThrow().values().isEmpty();
  }

  private boolean truncatesFreshRows() {
    streamWithARow("truncated");
    return !fails(() -> site.execute("TRUNCATE TABLE `probes.truncated`"));
  }

  private String streamWithARow(String table) {
    String stream = newStream(table);
    try (Connection connection = new Connection(stream)) {
      assertThat(connection.appends(0)).isTrue();
    }
    return stream;
  }

  private String newStream(String table) {
    site.execute("CREATE TABLE `probes." + table + "` (value INT64)");
    return writer
        .createWriteStream(
            TableName.of(site.clients().project(), site.dataset("probes"), table),
            WriteStream.newBuilder().setType(WriteStream.Type.COMMITTED).build())
        .getName();
  }

  private static boolean fails(Runnable request) {
    try {
      request.run();
      return false;
    } catch (ApiException | BigQueryException _) {
      return true;
    }
  }

  /** One bare call, since Google's stream writer would reconnect and hide the answer. */
  private final class Connection implements AutoCloseable {
    private final String stream;
    private final BidiStream<AppendRowsRequest, AppendRowsResponse> call;
    private final Iterator<AppendRowsResponse> replies;

    Connection(String stream) {
      this.stream = stream;
      this.call =
          writer
              .appendRowsCallable()
              .call(
                  GrpcCallContext.createDefault()
                      .withExtraHeaders(
                          Map.of("x-goog-request-params", List.of("write_stream=" + stream))));
      this.replies = call.iterator();
    }

    boolean appends(long offset) {
      AppendRowsRequest.Builder request =
          AppendRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(offset));
      request
          .getProtoRowsBuilder()
          .setWriterSchema(ProtoSchema.newBuilder().setProtoDescriptor(ROW))
          .setRows(ProtoRows.newBuilder().addSerializedRows(Int64Value.of(7).toByteString()));
      try {
        call.send(request.build());
        return replies.hasNext() && !replies.next().hasError();
      } catch (ApiException _) {
        return false;
      }
    }

    @Override
    public void close() {
      call.cancel();
    }
  }
}
