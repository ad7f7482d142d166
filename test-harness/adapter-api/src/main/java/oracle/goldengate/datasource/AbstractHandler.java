package oracle.goldengate.datasource;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.util.Locale;
import java.util.Properties;
import oracle.goldengate.datasource.GGDataSource.Status;
import oracle.goldengate.datasource.meta.DsMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The base class of every handler. The final members and the properties that it owns are declared
 * so that a clash with them fails here, as it would in Replicat.
 */
public class AbstractHandler implements DataSourceListener, Serializable {
  private final long startTime = System.nanoTime();
  private TxOpMode mode;
  private String name = "";
  private State state = State.NEW;
  private @Nullable DsConfiguration config;
  private @Nullable DsMetaData metaData;
  private @Nullable DsTransaction currentTx;
  private @Nullable DsOperation currentOp;
  private GGTranID targetCheckpoint = GGTranID.UNSET;
  private Properties customProperties = new Properties();
  private int maxRetry;
  private boolean retryEnabled;
  private boolean retryAtStartup;

  public AbstractHandler() {
    this(TxOpMode.tx);
  }

  public AbstractHandler(TxOpMode mode) {
    this.mode = mode;
  }

  @Override
  public void init(DsConfiguration config, DsMetaData metaData) {
    this.config = config;
    this.metaData = metaData;
    state = State.READY;
  }

  @Override
  public Status transactionBegin(DsEvent event, DsTransaction transaction) {
    currentTx = transaction;
    state = State.TX_BEGIN;
    return Status.OK;
  }

  @Override
  public Status operationAdded(DsEvent event, DsTransaction transaction, DsOperation operation) {
    currentOp = operation;
    state = State.OPERATION;
    return Status.OK;
  }

  @Override
  public Status transactionCommit(DsEvent event, DsTransaction transaction) {
    state = State.TX_COMMIT;
    return Status.OK;
  }

  @Override
  public Status transactionRollback(DsEvent event, DsTransaction transaction) {
    state = State.READY;
    return Status.OK;
  }

  @Override
  public Status metaDataChanged(DsEvent event, DsMetaData metaData) {
    this.metaData = metaData;
    return Status.OK;
  }

  @Override
  public Status ddlOperation(
      DsOperation.OpType type, ObjectType objectType, String objectName, String ddlText) {
    return Status.OK;
  }

  @Override
  public void destroy() {
    state = State.DESTROYED;
  }

  @Override
  public String reportStatus() {
    throw new UnsupportedOperationException("A handler must override reportStatus");
  }

  @Override
  public DsConfiguration getConfig() {
    return requireNonNull(config, "init has not been called");
  }

  public final DsMetaData getMetaData() {
    return requireNonNull(metaData, "init has not been called");
  }

  @Override
  public boolean isOperationMode() {
    return mode == TxOpMode.op;
  }

  @Override
  public void setMode(String mode) {
    this.mode = mode.toLowerCase(Locale.ROOT).startsWith("op") ? TxOpMode.op : TxOpMode.tx;
  }

  @Override
  public final String getName() {
    return name;
  }

  @Override
  public final void setName(String name) {
    this.name = name;
  }

  @Override
  public final State getState() {
    return state;
  }

  @Override
  public final void setState(State state) {
    this.state = state;
  }

  public final @Nullable DsTransaction getCurrentTx() {
    return currentTx;
  }

  public final @Nullable DsOperation getCurrentOp() {
    return currentOp;
  }

  public final long getStartTimeNS() {
    return startTime;
  }

  public final GGTranID getTargetCheckpoint() {
    return targetCheckpoint;
  }

  public final void setTargetCheckpoint(GGTranID targetCheckpoint) {
    this.targetCheckpoint = targetCheckpoint;
  }

  public final Properties getCustomProperties() {
    return customProperties;
  }

  public final void setCustomProperties(Properties customProperties) {
    this.customProperties = customProperties;
  }

  public final int getMaxRetry() {
    return maxRetry;
  }

  public final void setMaxRetry(int maxRetry) {
    this.maxRetry = maxRetry;
  }

  public final boolean isRetryEnabled() {
    return retryEnabled;
  }

  public final void setRetryEnabled(boolean retryEnabled) {
    this.retryEnabled = retryEnabled;
  }

  public final boolean isRetryAtStartupEnabled() {
    return retryAtStartup;
  }

  public final void setRetryAtStartup(boolean retryAtStartup) {
    this.retryAtStartup = retryAtStartup;
  }

  // The rest configure parts of GoldenGate that the harness does not model.

  public final long getRetryDelay() {
    return 0;
  }

  public final int getRetryExpDelay() {
    return 0;
  }

  public final void setProperties(String value) {}

  public final void setDefaultProperties(String value) {}

  public final void setRetryExceptionPolicy(String value) {}

  public final void setStartupRetryExceptionPolicy(String value) {}

  public final void setStartupMaxRetry(int value) {}

  public final void setStartupRetryDelay(String value) {}

  public final void setRetryDelay(String value) {}

  public final void setRetryExpDelay(String value) {}

  public void setFilter(String value) {}

  public void setExcludeCols(String value) {}

  public void setDateFormat(String value) {}

  public void setDateParser(String value) {}

  public void setIncludeTokens(String value) {}

  public void setFormatPerOp(String value) {}

  public void setCharsetForMsgSize(String value) {}

  public void setAuthType(String value) {}

  public void setKerberosKeytabFile(String value) {}

  public void setKerberosPrincipal(String value) {}

  public void setClasspath(String value) throws IOException {}
}
