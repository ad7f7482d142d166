package io.trailbridge.bench;

import com.google.cloud.bigquery.storage.v1.BQTableSchemaToProtoDescriptor;
import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.protobuf.Descriptors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.json.JSONArray;
import org.json.JSONObject;
import org.jspecify.annotations.Nullable;

/** Gives rows the form that Google's JSON clients take, doing as little as that allows. */
final class JsonRows {
  private static final int DATE_LENGTH = "2024-02-29".length();
  private static final int MICROS_LENGTH = "2024-02-29:13:05:00.000001".length();

  final TableSchema schema;
  private final RowShape.Column[] columns;
  private final String[] names;

  JsonRows(RowShape shape) {
    columns = shape.allColumns().toArray(RowShape.Column[]::new);
    TableSchema.Builder table = TableSchema.newBuilder();
    for (RowShape.Column column : columns) {
      table
          .addFieldsBuilder()
          .setName(name(column))
          .setType(TableFieldSchema.Type.valueOf(column.type().name()))
          .setMode(TableFieldSchema.Mode.NULLABLE);
    }
    schema = table.build();
    names = Arrays.stream(columns).map(JsonRows::name).toArray(String[]::new);
  }

  Descriptors.Descriptor descriptor() {
    try {
      return BQTableSchemaToProtoDescriptor.convertBQTableSchemaToProtoDescriptor(schema);
    } catch (Descriptors.DescriptorValidationException e) {
      throw new IllegalStateException(e);
    }
  }

  JSONArray array(List<@Nullable String[]> batch) {
    JSONArray array = new JSONArray(batch.size());
    for (@Nullable String[] row : batch) {
      JSONObject object = new JSONObject();
      fill(row, object::put);
      array.put(object);
    }
    return array;
  }

  Map<String, Object> map(@Nullable String[] row) {
    Map<String, Object> map = HashMap.newHashMap(row.length);
    fill(row, map::put);
    return map;
  }

  /** Google's converter folds names to lower case, which is quicker if they are already. */
  private static String name(RowShape.Column column) {
    return column.name().toLowerCase(Locale.ROOT);
  }

  private void fill(@Nullable String[] row, BiConsumer<String, Object> into) {
    for (int i = 0; i < row.length; i++) {
      String text = row[i];
      if (text != null) {
        into.accept(
            names[i],
            switch (columns[i].type()) {
              case INT64 -> Long.valueOf(text);
              case DATETIME, TIMESTAMP -> iso(text);
              default -> text;
            });
      }
    }
  }

  private static String iso(String time) {
    StringBuilder iso = new StringBuilder(MICROS_LENGTH).append(time, 0, MICROS_LENGTH);
    iso.setCharAt(DATE_LENGTH, 'T');
    return iso.toString();
  }
}
