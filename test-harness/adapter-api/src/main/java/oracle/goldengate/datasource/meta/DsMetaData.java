package oracle.goldengate.datasource.meta;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The latest definition of each table met so far. */
public class DsMetaData implements Serializable {
  private final Map<TableName, TableMetaData> tables = new HashMap<>();

  public @Nullable TableMetaData getTableMetaData(TableName name) {
    return tables.get(name);
  }

  public void setTableMetaData(TableMetaData table) {
    tables.put(table.getTableName(), table);
  }
}
