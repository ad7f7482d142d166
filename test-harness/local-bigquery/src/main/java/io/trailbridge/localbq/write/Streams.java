package io.trailbridge.localbq.write;

import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.Timestamp;
import com.google.rpc.Code;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.Switch;
import io.trailbridge.localbq.engine.Ledger;
import io.trailbridge.localbq.engine.Quota;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.translate.Layout;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The write streams. A stream's end is the number of rows that committed through it. */
final class Streams {
  private static final Pattern NAME =
      Pattern.compile(
          "projects/([^/]+)/datasets/([^/]+)/tables/([^/]+)(?:/streams/[^/]+|/_default)?");
  private static final Duration LIFE = Duration.ofDays(3);
  private static final Duration SCHEMA_DELAY = Duration.ofMinutes(10);

  private record State(long table, long created, long used, long end, boolean finalized) {
    static State of(JsonNode json) {
      return new State(
          json.path("table").asLong(),
          json.path("created").asLong(),
          json.path("used").asLong(),
          json.path("end").asLong(),
          json.path("finalized").asBoolean());
    }

    String toJson() {
      return Json.object()
          .put("table", table)
          .put("created", created)
          .put("used", used)
          .put("end", end)
          .put("finalized", finalized)
          .toString();
    }
  }

  /** What the Write API has yet to notice about one table. */
  private static final class Lag {
    private @Nullable Table seen;
    private int refusedColumns;
    private int refusedStreams;
    private boolean lostRows;
  }

  /** The outcome of an append: where its rows start, and the definition that they met. */
  record Appended(long offset, Table table) {}

  private final Service service;
  private final Ledger<State> streams;
  private final Map<Long, Lag> lags = new HashMap<>();

  Streams(Service service) {
    this.service = service;
    this.streams = new Ledger<>(service.database(), "streams", State::of, State::toJson);
  }

  static boolean isDefault(String stream) {
    return stream.endsWith("/_default");
  }

  WriteStream create(String parent, WriteStream.Type type) {
    if (type != WriteStream.Type.COMMITTED) {
      throw ServiceException.unsupported(type + " streams");
    }
    Table table = table(parent);
    if (service.catalog().wasJustEmptied(table.id())
        && lag(table).refusedStreams++ < service.switches().lateAttempts()) {
      throw new StreamError(
          Code.NOT_FOUND,
          StorageErrorCode.TABLE_NOT_FOUND,
          parent,
          "Requested entity was not found.");
    }
    service.meter().take(Quota.STREAMS, table.id().project());
    String name = parent + "/streams/" + UUID.randomUUID().toString().replace("-", "");
    long now = Temporals.micros(service.clock().instant());
    streams.put(name, new State(table.number(), now, now, 0, false));
    return describe(name);
  }

  WriteStream describe(String name) {
    Table table = table(name);
    long created = isDefault(name) ? table.number() : live(name, table).created;
    Timestamp time =
        Timestamp.newBuilder()
            .setSeconds(created / 1_000_000)
            .setNanos((int) (created % 1_000_000) * 1000)
            .build();
    return WriteStream.newBuilder()
        .setName(name)
        .setType(WriteStream.Type.COMMITTED)
        .setCreateTime(time)
        .setCommitTime(time)
        .setLocation(service.catalog().location(table.id()).toLowerCase(Locale.ROOT))
        .setTableSchema(schema(seen(table)))
        .build();
  }

  long finish(String name) {
    if (isDefault(name)) {
      throw new StreamError(
          Code.INVALID_ARGUMENT,
          StorageErrorCode.INVALID_STREAM_TYPE,
          name,
          "The default stream cannot be finalized.");
    }
    Table table = table(name);
    State state =
        service.switches().isOn(Switch.EXPIRED_STREAM_FINALIZES)
            ? known(name, table)
            : live(name, table);
    if (state.finalized && service.switches().isOn(Switch.SECOND_FINALIZE_FAILS)) {
      throw finalized(name);
    }
    streams.put(name, new State(state.table, state.created, state.used, state.end, true));
    return state.end;
  }

  /** Appends all of the rows or none. A negative offset is none. */
  Appended append(
      String name,
      long offset,
      List<String> columns,
      Function<Table, List<@Nullable Object[]>> decoder) {
    Table table = table(name);
    State state = isDefault(name) ? null : live(name, table);
    if (state == null ? offset >= 0 : state.finalized) {
      throw state == null
          ? new StreamError(
              Code.INVALID_ARGUMENT, "An offset cannot be given for the default stream.")
          : finalized(name);
    }
    checkColumns(name, table, columns);
    long end = state == null ? -1 : state.end;
    if (offset >= 0 && offset != end) {
      String numbers = " stream, expected offset " + end + ", received " + offset;
      throw offset < end
          ? new StreamError(
              Code.ALREADY_EXISTS,
              StorageErrorCode.OFFSET_ALREADY_EXISTS,
              name,
              "The offset is within" + numbers)
          : new StreamError(
              Code.OUT_OF_RANGE,
              StorageErrorCode.OFFSET_OUT_OF_RANGE,
              name,
              "The offset is beyond" + numbers);
    }
    List<@Nullable Object[]> rows = decoder.apply(table);
    if (service.switches().isOn(Switch.LOSE_ROWS_AFTER_RECREATE)
        && service.catalog().wasJustEmptied(table.id())
        && !lag(table).lostRows) {
      lag(table).lostRows = true;
    } else {
      service.rowStore().add(table, rows.iterator(), Layout.Route.WRITE_API);
    }
    if (state != null) {
      streams.put(
          name,
          new State(
              state.table,
              state.created,
              Temporals.micros(service.clock().instant()),
              end + rows.size(),
              false));
    }
    return new Appended(end, seen(table));
  }

  static TableSchema schema(Table table) {
    return TableSchema.newBuilder()
        .addAllFields(table.fields().stream().map(Streams::field).toList())
        .build();
  }

  private static TableFieldSchema field(Field field) {
    Kind kind = field.kind() == Kind.ARRAY ? field.type().element().kind() : field.kind();
    return TableFieldSchema.newBuilder()
        .setName(field.name())
        .setType(TableFieldSchema.Type.valueOf(kind == Kind.FLOAT64 ? "DOUBLE" : kind.name()))
        .setMode(
            TableFieldSchema.Mode.valueOf(
                field.kind() == Kind.ARRAY
                    ? "REPEATED"
                    : field.isRequired() ? "REQUIRED" : "NULLABLE"))
        .addAllFields(field.fields().stream().map(Streams::field).toList())
        .build();
  }

  /** A new column is refused a few times, or until some minutes have passed. */
  private void checkColumns(String name, Table table, List<String> columns) {
    Lag lag = lag(table);
    Table seen = seen(table);
    if (columns.stream().anyMatch(column -> seen.field(column).isEmpty())
        && lag.refusedColumns++ >= service.switches().lateAttempts()) {
      lag.seen = table;
      lag.refusedColumns = 0;
    }
    Table current = seen(table);
    List<String> extra =
        columns.stream()
            .filter(column -> current.field(column).isEmpty() || table.field(column).isEmpty())
            .toList();
    if (!extra.isEmpty()) {
      throw new StreamError(
          Code.INVALID_ARGUMENT,
          StorageErrorCode.SCHEMA_MISMATCH_EXTRA_FIELDS,
          name,
          "Input schema has more fields than BigQuery schema, extra fields: '"
              + String.join(",", extra)
              + "'");
    }
  }

  private Table seen(Table table) {
    Lag lag = lag(table);
    if (lag.seen == null
        || table.property("lastModifiedTime").asLong(0) + SCHEMA_DELAY.toMillis()
            < service.clock().millis()) {
      lag.seen = table;
    }
    return lag.seen;
  }

  private Lag lag(Table table) {
    return lags.computeIfAbsent(table.number(), _ -> new Lag());
  }

  private Table table(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new StreamError(Code.INVALID_ARGUMENT, "Invalid stream or table name: " + name);
    }
    return service
        .catalog()
        .find(new TableId(parts.group(1), parts.group(2), parts.group(3)))
        .orElseThrow(() ->
            new StreamError(
                Code.NOT_FOUND,
                StorageErrorCode.TABLE_NOT_FOUND,
                name,
                "Requested entity was not found."));
  }

  private State known(String name, Table table) {
    return streams
        .find(name)
        .filter(state -> state.table == table.number())
        .orElseThrow(() -> notFound(name));
  }

  private State live(String name, Table table) {
    State state = known(name, table);
    if (Temporals.instant(state.used).plus(LIFE).isBefore(service.clock().instant())) {
      throw notFound(name);
    }
    return state;
  }

  private static StreamError notFound(String name) {
    return new StreamError(
        Code.NOT_FOUND, StorageErrorCode.STREAM_NOT_FOUND, name, "Stream is not found.");
  }

  private static StreamError finalized(String name) {
    return new StreamError(
        Code.INVALID_ARGUMENT,
        StorageErrorCode.STREAM_FINALIZED,
        name,
        "Stream has been finalized and cannot be appended.");
  }
}
