package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.engine.JobStore;
import io.trailbridge.localbq.engine.RowStore;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Casts;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Spelling;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Wire;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code tabledata} methods, and the form in which rows are sent. */
record TableDataApi(Service service) {
  private static final int LARGEST_PAGE = 20_000;
  private static final int MOST_INSERTED = 50_000;

  List<Route> routes() {
    return List.of(
        Route.of(
            "GET " + TableApi.TABLES + "/*/data",
            "tabledata.list",
            call -> Reply.of(rows(call.table(), call))),
        Route.of(
            "POST " + TableApi.TABLES + "/*/insertAll",
            "tabledata.insertAll",
            call -> service.database().transaction(() -> insertAll(call))));
  }

  /** The page of a table or result that a call asks for. */
  ObjectNode rows(TableId table, Call call) {
    long start = call.number("pageToken", call.number("startIndex", 0));
    JobStore.Page page =
        service.page(table, start, Math.min(call.number("maxResults", LARGEST_PAGE), LARGEST_PAGE));
    Function<Instant, String> timestamps =
        call.parameter("formatOptions.useInt64Timestamp").equals("true")
            ? time -> Long.toString(Temporals.micros(time))
            : time -> BigDecimal.valueOf(Temporals.micros(time), 6).toPlainString();
    ObjectNode reply = Json.object().put("totalRows", Long.toString(page.total()));
    page.columns()
        .forEach(column ->
            reply.withArray("/schema/fields").add(Field.describe(column.name(), column.type())));
    for (List<@Nullable String> row : page.rows()) {
      ArrayNode cells = reply.withArrayProperty("rows").addObject().putArray("f");
      for (int i = 0; i < row.size(); i++) {
        Type type = page.columns().get(i).type();
        String text = row.get(i);
        cells.add(cell(type, text == null ? null : Wire.read(type, text), timestamps));
      }
    }
    long end = start + page.rows().size();
    return end < page.total() ? reply.put("pageToken", Long.toString(end)) : reply;
  }

  private static ObjectNode cell(
      Type type, @Nullable Object value, Function<Instant, String> timestamps) {
    ObjectNode cell = Json.object();
    if (type.is(Kind.ARRAY)) {
      ArrayNode elements = cell.putArray("v");
      for (Object element : value instanceof List<?> list ? list : List.of()) {
        elements.add(cell(type.element(), element, timestamps));
      }
      return cell;
    }
    return switch (value) {
      case null -> cell.putNull("v");
      case Instant time -> cell.put("v", timestamps.apply(time));
      case Double number -> cell.put("v", number.toString());
      case List<?> fields -> {
        ArrayNode members = cell.putObject("v").putArray("f");
        for (int i = 0; i < fields.size(); i++) {
          members.add(cell(type.members().get(i).type(), fields.get(i), timestamps));
        }
        yield cell;
      }
      default -> cell.put("v", Spelling.plain(type, value));
    };
  }

  /** One bad row stops all, unless the request says to skip it. Insert ids are ignored. */
  private Reply insertAll(Call call) {
    Table table = service.catalog().table(call.table());
    ObjectNode request = call.json();
    JsonNode given = request.path("rows");
    if (given.isEmpty() || given.size() > MOST_INSERTED) {
      throw ServiceException.invalid("A request must have from 1 to 50000 rows");
    }
    @Nullable Object[] defaults = service.defaults(table);
    LocalDate today = Temporals.inUtc(service.clock().instant()).toLocalDate();
    List<@Nullable Object[]> rows = new ArrayList<>();
    ObjectNode reply = Json.object().put("kind", "bigquery#tableDataInsertAllResponse");
    for (int i = 0; i < given.size(); i++) {
      try {
        @Nullable Object[] row =
            record(table.fields(), given.get(i).path("json"), defaults.clone());
        RowStore.fit(table.fields(), row);
        RowStore.checkStreamable(table, row, today);
        rows.add(row);
      } catch (ServiceException | IllegalArgumentException | DateTimeException e) {
        ObjectNode failed = reply.withArrayProperty("insertErrors").addObject().put("index", i);
        failed
            .putArray("errors")
            .addObject()
            .put("reason", "invalid")
            .put("message", e.getMessage());
      }
    }
    if (rows.size() == given.size() || request.path("skipInvalidRows").asBoolean(false)) {
      service.rowStore().add(table, rows.iterator(), Layout.Route.INSERT_ALL);
    }
    return Reply.of(reply);
  }

  private static @Nullable Object[] record(
      List<Field> fields, JsonNode json, @Nullable Object[] row) {
    for (Map.Entry<String, JsonNode> property : json.properties()) {
      int index = Field.indexOf(fields, property.getKey());
      if (index < 0) {
        throw ServiceException.invalid("no such field: " + property.getKey() + ".");
      }
      row[index] =
          property.getValue().isNull() ? null : value(fields.get(index), property.getValue());
    }
    return row;
  }

  private static Object value(Field field, JsonNode json) {
    return switch (field.kind()) {
      case STRUCT -> record(field.fields(), json, new Object[field.fields().size()]);
      case BYTES -> Base64.getDecoder().decode(json.asString(""));
      case TIMESTAMP ->
          json.isNumber()
              ? Temporals.instant(json.decimalValue().movePointRight(6).longValue())
              : Casts.parse(Kind.TIMESTAMP, json.asString(""));
      default -> Casts.parse(field.kind(), json.isValueNode() ? json.asString() : json.toString());
    };
  }
}
