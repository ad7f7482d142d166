package oracle.goldengate.datasource.meta;

import java.io.Serializable;
import java.util.List;

/** One version of a table's definition. */
public class TableMetaData implements Serializable {
  private final TableName name;
  private final List<ColumnMetaData> columns;
  private final List<ColumnMetaData> keyColumns;
  private boolean pseudoKey;

  public TableMetaData(TableName name, List<ColumnMetaData> columns) {
    this.name = name;
    this.columns = List.copyOf(columns);
    this.keyColumns = columns.stream().filter(ColumnMetaData::isKeyCol).toList();
  }

  public TableName getTableName() {
    return name;
  }

  public int getNumColumns() {
    return columns.size();
  }

  public ColumnMetaData getColumnMetaData(int index) {
    return columns.get(index);
  }

  public List<ColumnMetaData> getKeyColumns() {
    return keyColumns;
  }

  public boolean isPseudoKey() {
    return pseudoKey;
  }

  public void setPseudoKey(boolean pseudoKey) {
    this.pseudoKey = pseudoKey;
  }
}
