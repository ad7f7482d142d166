package io.trailbridge.stage;

import static java.util.Objects.requireNonNull;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.fold.Keys;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One set of rows to stage. Several parts share a file and a table, as a column of records each.
 */
public final class Part {
  final Shape shape;
  final @Nullable Keys keys;
  final @Nullable String kmsKey;
  final int columns;
  final long expectedBytes;
  final Consumer<Consumer<FoldedRow>> content;

  // Known once it is staged.
  @Nullable TableRef table;
  String column = "";
  long rows;
  boolean derives;

  /** The last argument passes the rows to whoever asks. */
  public Part(
      Shape shape,
      @Nullable Keys keys,
      @Nullable String kmsKey,
      long expectedBytes,
      Consumer<Consumer<FoldedRow>> content) {
    this.shape = shape;
    this.keys = keys;
    this.kmsKey = kmsKey;
    this.columns = StagedColumns.count(shape);
    this.expectedBytes = expectedBytes;
    this.content = content;
  }

  /** New rows that have every column, and so need no index of keys. */
  public static Part ofWholeRows(
      Shape shape, @Nullable String kmsKey, Consumer<Consumer<FoldedRow>> content) {
    return new Part(shape, null, kmsKey, 0, content);
  }

  public long rows() {
    return rows;
  }

  /** Whether any row takes columns from the mirror's row under its origin key. */
  public boolean derives() {
    return derives;
  }

  /** A subquery of the staged rows, with {@link StagedColumns}' names and the target's types. */
  public String select(Layout target) {
    List<String> list = new ArrayList<>();
    StagedColumns.control(shape).forEach(name -> list.add(column + "." + name));
    for (int i = 0; i < shape.columns().size(); i++) {
      list.add(converted(StagedColumns.value(i), i, target));
    }
    for (int i : StagedColumns.originColumns(shape)) {
      list.add(converted(StagedColumns.origin(i), i, target));
    }
    return "(SELECT %s FROM %s WHERE %s.op IS NOT NULL)"
        .formatted(String.join(", ", list), Sql.table(requireNonNull(table)), column);
  }

  /** The table's type may have changed since the row was encoded. */
  private String converted(String name, int index, Layout target) {
    Shape.Column encoded = shape.columns().get(index);
    ColumnType staged = encoded.type() == ColumnType.JSON ? ColumnType.STRING : encoded.type();
    ColumnType wanted = target.typeOf(encoded.name());
    String field = column + "." + name;
    return staged == wanted ? field : Sql.convert(field, staged, wanted) + " AS " + name;
  }
}
