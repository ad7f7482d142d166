package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Partitioning;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/** The views of a dataset's {@code INFORMATION_SCHEMA}, with their most used columns. */
final class InformationSchema {
  private static final String TABLE = "table_catalog table_schema table_name ";

  private InformationSchema() {}

  static Relation view(String name, List<Table> tables, Translation translation) {
    return switch (name) {
      case "TABLES" ->
          relation(
              TABLE + "table_type is_insertable_into is_typed creation_time:TIMESTAMP",
              tables.stream()
                  .map(table ->
                      row(
                          table,
                          "BASE TABLE",
                          "YES",
                          "NO",
                          Instant.ofEpochMilli(table.property("creationTime").asLong(0)))),
              translation);
      case "COLUMNS" ->
          relation(
              TABLE
                  + "column_name ordinal_position:INT64 is_nullable data_type is_hidden"
                  + " is_system_defined is_partitioning_column clustering_ordinal_position:INT64"
                  + " column_default",
              tables.stream()
                  .flatMap(table ->
                      IntStream.range(0, table.fields().size()).mapToObj(i -> column(table, i))),
              translation);
      default ->
          throw ServiceException.unsupported(
              "INFORMATION_SCHEMA." + name + "; it has TABLES and COLUMNS");
    };
  }

  private static List<@Nullable Object> column(Table table, int index) {
    Field field = table.fields().get(index);
    Partitioning partitioning = table.partitioning();
    long clustered = Field.indexOf(table.clustering(), field.name()) + 1L;
    return row(
        table,
        field.name(),
        index + 1L,
        field.isRequired() ? "NO" : "YES",
        field.declaredType(),
        "NO",
        "NO",
        partitioning != null && field.equals(partitioning.column()) ? "YES" : "NO",
        clustered == 0 ? null : clustered,
        field.defaultExpression().orElse("NULL"));
  }

  private static List<@Nullable Object> row(Table table, @Nullable Object... rest) {
    List<@Nullable Object> row =
        new ArrayList<>(List.of(table.id().project(), table.id().dataset(), table.id().table()));
    Collections.addAll(row, rest);
    return row;
  }

  /** The rows travel as one JSON text, which DuckDB reads far sooner than a long VALUES list. */
  private static Relation relation(
      String header, Stream<List<@Nullable Object>> rows, Translation translation) {
    List<Column> columns = new ArrayList<>();
    StringJoiner list = new StringJoiner(", ");
    for (String column : List.of(header.split(" "))) {
      String[] parts = column.split(":", -1);
      Typed value =
          Typed.of(
              translation.newName(),
              parts.length == 1 ? Type.STRING : Kind.valueOf(parts[1]).type());
      columns.add(new Column(parts[0], value, List.of()));
      list.add(Wire.fromText(value.type(), "cells[" + columns.size() + "]") + " AS " + value.sql());
    }
    ArrayNode all = Json.array();
    rows.forEach(row -> {
      ArrayNode cells = all.addArray();
      row.forEach(cell -> cells.add(cell == null ? null : Wire.write(Type.STRING, cell)));
    });
    return new Relation(
        "SELECT %s FROM (SELECT unnest(from_json(%s, '[[\"VARCHAR\"]]')) AS cells)"
            .formatted(list, Wire.quote(all.toString())),
        columns);
  }
}
