package io.trailbridge.replay.replicat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import oracle.goldengate.datasource.AbstractHandler;
import oracle.goldengate.datasource.DsColumn;
import oracle.goldengate.datasource.DsConfiguration;
import oracle.goldengate.datasource.DsEvent;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsTransaction;
import oracle.goldengate.datasource.GGDataSource.Status;
import oracle.goldengate.datasource.ObjectType;
import oracle.goldengate.datasource.TxOpMode;
import oracle.goldengate.datasource.meta.DsMetaData;

/** Notes each callback in the recording that is bound when it is constructed. */
public final class RecordingHandler extends AbstractHandler {
  static final ScopedValue<Recording> RECORDING = ScopedValue.newInstance();

  static final class Recording {
    final List<String> setters = new ArrayList<>();
    final List<String> calls = new ArrayList<>();
    final List<DsOperation> operations = new ArrayList<>();
    final CompletableFuture<Thread> statusThread = new CompletableFuture<>();
    Consumer<String> onCall = _ -> {};
  }

  private final Recording recording = RECORDING.get();

  public RecordingHandler() {
    super(TxOpMode.op);
  }

  public void setColour(String colour) {
    recording.setters.add("colour " + colour);
  }

  public void setSize(int size) {
    recording.setters.add("size " + size);
  }

  @Override
  public void init(DsConfiguration configuration, DsMetaData metaData) {
    note("init");
  }

  @Override
  public Status transactionBegin(DsEvent event, DsTransaction transaction) {
    return note("begin");
  }

  @Override
  public Status metaDataChanged(DsEvent event, DsMetaData metaData) {
    return note("meta");
  }

  @Override
  public Status operationAdded(DsEvent event, DsTransaction transaction, DsOperation operation) {
    recording.operations.add(operation);
    String id =
        operation.getColumns().stream().findFirst().map(DsColumn::getValue).orElse("truncate");
    return note(id + (operation.isLast() ? "." : ""));
  }

  @Override
  public Status transactionCommit(DsEvent event, DsTransaction transaction) {
    return note("commit");
  }

  @Override
  public Status transactionRollback(DsEvent event, DsTransaction transaction) {
    return note("rollback");
  }

  @Override
  public Status ddlOperation(
      DsOperation.OpType type, ObjectType objectType, String name, String text) {
    return note(type.name() + ":" + objectType + ":" + name);
  }

  @Override
  public String reportStatus() {
    recording.statusThread.complete(Thread.currentThread());
    return "fine";
  }

  @Override
  public void destroy() {
    note("destroy");
  }

  private Status note(String call) {
    recording.calls.add(call);
    recording.onCall.accept(call);
    return Status.OK;
  }
}
