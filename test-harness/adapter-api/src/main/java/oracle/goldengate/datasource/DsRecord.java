package oracle.goldengate.datasource;

import java.io.Serializable;
import java.util.List;
import java.util.ListIterator;

/** The columns of an operation, in the order of the table's metadata. */
public class DsRecord implements Iterable<DsColumn>, Serializable {
  private final List<DsColumn> columns;

  public DsRecord(List<DsColumn> columns) {
    this.columns = columns;
  }

  public List<DsColumn> getColumns() {
    return columns;
  }

  @Override
  public ListIterator<DsColumn> iterator() {
    return columns.listIterator();
  }
}
