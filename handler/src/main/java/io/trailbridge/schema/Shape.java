package io.trailbridge.schema;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are encoded: source columns, then meta columns, as the target types them. The
 * journal and the state table store it.
 *
 * @param keyless whether rows are told apart only by their values
 * @param own the names of the protocols' columns, those of the history table included
 */
public record Shape(
    TableRef table,
    SourceName source,
    List<Column> columns,
    boolean keyless,
    Map<OwnColumn, String> own) {

  /**
   * One column.
   *
   * @param origin the source column's name, or a meta column's in the template
   * @param family the source's type; null for a meta column
   * @param declared the type that the source's definition called for
   * @param key whether it helps to find a row; in a keyless table, all but large objects do
   */
  public record Column(
      String name,
      ColumnType type,
      String origin,
      SourceColumn.@Nullable Type family,
      ColumnType declared,
      boolean key) {

    public boolean fromSource() {
      return family != null;
    }
  }

  public int[] keyIndexes() {
    return IntStream.range(0, columns.size()).filter(i -> columns.get(i).key()).toArray();
  }

  public List<String> keyNames() {
    return columns.stream().filter(Column::key).map(Column::name).toList();
  }

  public Optional<Column> sourceColumn(String origin) {
    return columns.stream().filter(c -> c.fromSource() && c.origin.equals(origin)).findAny();
  }

  public boolean has(OwnColumn column) {
    return own.containsKey(column);
  }

  public String nameOf(OwnColumn column) {
    return requireNonNull(own.get(column));
  }

  public boolean keepsDeletedRows() {
    return has(OwnColumn.DELETED);
  }

  public boolean keepsHistory() {
    return has(OwnColumn.VALID_FROM);
  }

  public Shape withColumns(List<Column> newColumns) {
    return new Shape(table, source, List.copyOf(newColumns), keyless, own);
  }
}
