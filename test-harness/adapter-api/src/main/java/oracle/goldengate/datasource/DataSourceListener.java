package oracle.goldengate.datasource;

import java.util.EventListener;
import oracle.goldengate.datasource.GGDataSource.Status;
import oracle.goldengate.datasource.meta.DsMetaData;

/** The callbacks that Replicat makes. */
public interface DataSourceListener extends EventListener {
  /** The last callback that a handler has had. */
  enum State {
    NEW,
    READY,
    TX_BEGIN,
    OPERATION,
    TX_COMMIT,
    DESTROYED
  }

  void init(DsConfiguration config, DsMetaData metaData);

  Status transactionBegin(DsEvent event, DsTransaction transaction);

  Status operationAdded(DsEvent event, DsTransaction transaction, DsOperation operation);

  Status transactionCommit(DsEvent event, DsTransaction transaction);

  Status transactionRollback(DsEvent event, DsTransaction transaction);

  Status metaDataChanged(DsEvent event, DsMetaData metaData);

  Status ddlOperation(
      DsOperation.OpType type, ObjectType objectType, String objectName, String ddlText);

  void destroy();

  String reportStatus();

  DsConfiguration getConfig();

  boolean isOperationMode();

  void setMode(String mode);

  String getName();

  void setName(String name);

  State getState();

  void setState(State state);
}
