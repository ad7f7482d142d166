package oracle.goldengate.datasource;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A group of source transactions, or a piece of one, that Replicat commits as a whole. */
public class DsTransaction implements Iterable<DsOperation> {
  private final GGTranID id;
  private final List<DsOperation> operations = new ArrayList<>();

  public DsTransaction(GGTranID id) {
    this.id = id;
  }

  public GGTranID getTranID() {
    return id;
  }

  public void addOperation(DsOperation operation) {
    operations.add(operation);
  }

  @Override
  public Iterator<DsOperation> iterator() {
    return operations.iterator();
  }
}
