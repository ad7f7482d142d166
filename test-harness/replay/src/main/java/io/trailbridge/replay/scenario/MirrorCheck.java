package io.trailbridge.replay.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.sql.SourceTable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares mirror tables with the tables that a script left in H2. It shares no code with the
 * handler. Columns that only the mirror has, such as dropped ones, are passed over.
 */
public final class MirrorCheck {

  private static final Pattern TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d).([\\d:.]+) ?(.*)");

  private final Warehouse warehouse;
  private final UnaryOperator<String> datasetOfSchema;

  public MirrorCheck(Warehouse warehouse, UnaryOperator<String> datasetOfSchema) {
    this.warehouse = warehouse;
    this.datasetOfSchema = datasetOfSchema;
  }

  /** A sentence for each table whose mirror differs from it. */
  public List<String> differences(List<SourceTable> tables) {
    return tables.stream()
        .flatMap(table ->
            difference(table)
                .map(text -> "The mirror of " + table.definition().name() + " " + text)
                .stream())
        .toList();
  }

  private Optional<String> difference(SourceTable table) {
    QualifiedName name = table.definition().name();
    String dataset = datasetOfSchema.apply(name.schema()).replaceAll("\\W", "_");
    String target = name.table().replaceAll("[^\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]", "_");
    Optional<Warehouse.Rows> mirror =
        warehouse.query("SELECT * FROM `" + dataset + "." + target + "`");
    if (mirror.isEmpty()) {
      return table.rows().isEmpty() ? Optional.empty() : Optional.of("does not exist");
    }
    List<ColumnDefinition> columns = table.definition().columns();
    int[] places =
        columns.stream().mapToInt(column -> place(column.name(), mirror.get().columns())).toArray();
    List<List<@Nullable Object>> expected =
        table.rows().stream().map(row -> comparable(columns, i -> text(row.get(i)))).toList();
    // A column that no row has been seen with is not there yet, which is as good as NULL.
    List<List<@Nullable Object>> found =
        mirror.get().values().stream()
            .map(row -> comparable(columns, i -> places[i] < 0 ? null : row.get(places[i])))
            .toList();
    return RowDifference.between(expected, found);
  }

  private static int place(String column, List<String> mirrored) {
    int exact = mirrored.indexOf(column);
    return exact >= 0
        ? exact
        : mirrored.stream().map(MirrorCheck::plain).toList().indexOf(plain(column));
  }

  private static String plain(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}]", "_");
  }

  private static @Nullable String text(Cell cell) {
    return switch (cell) {
      case Cell.Text(String text) -> text;
      case Cell.Binary(ByteBuffer bytes) ->
          UTF_8.decode(Base64.getEncoder().encode(bytes.duplicate())).toString();
      case Cell.Empty _ -> null;
    };
  }

  private static List<@Nullable Object> comparable(
      List<ColumnDefinition> columns, IntFunction<@Nullable String> row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (ColumnDefinition column : columns) {
      String text = row.apply(values.size());
      values.add(text == null ? null : value(column, text));
    }
    return values;
  }

  private static Object value(ColumnDefinition column, String text) {
    return switch (column.family()) {
      case BOOLEAN -> text.equals("1") || text.equals("true");
      case FLOAT ->
          column.length() == Float.BYTES ? Float.parseFloat(text) : Double.parseDouble(text);
      case DATE -> instant(text);
      case NUMBER -> RowDifference.number(text);
      case TEXT, BINARY -> text;
    };
  }

  private static Object instant(String text) {
    Matcher time = TIME.matcher(text);
    return time.matches()
        ? Instant.parse(
            time.group(1) + "T" + time.group(2) + (time.group(3).isEmpty() ? "Z" : time.group(3)))
        : text;
  }
}
