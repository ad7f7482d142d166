package io.trailbridge;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Operation;
import io.trailbridge.change.SourceName;
import io.trailbridge.goldengate.Operations;
import io.trailbridge.goldengate.SettableHandler;
import java.util.function.Consumer;
import oracle.goldengate.datasource.DsConfiguration;
import oracle.goldengate.datasource.DsEvent;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsTransaction;
import oracle.goldengate.datasource.GGDataSource.Status;
import oracle.goldengate.datasource.ObjectType;
import oracle.goldengate.datasource.meta.DsMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The class to name in {@code gg.handler.NAME.type}. A fault leaves a callback as an exception,
 * because Replicat reports its message, which it would not for a status of ABEND.
 */
public final class BigQueryHandler extends SettableHandler {
  private final transient Operations operations = new Operations();
  private transient volatile @Nullable Run run;

  public BigQueryHandler() {}

  @Override
  public void init(DsConfiguration configuration, DsMetaData metaData) {
    super.init(configuration, metaData);
    run = new Run(readSettings(configuration));
    Status unused = guarded(Run::start);
  }

  @Override
  public Status transactionBegin(DsEvent event, DsTransaction transaction) {
    super.transactionBegin(event, transaction);
    return guarded(Run::requireHealthy);
  }

  @Override
  public Status operationAdded(DsEvent event, DsTransaction transaction, DsOperation operation) {
    super.operationAdded(event, transaction, operation);
    return guarded(running -> {
      Operation change = operations.read(operation);
      running.pipelineFor(change.table().name()).add(change);
    });
  }

  @Override
  public Status transactionCommit(DsEvent event, DsTransaction transaction) {
    super.transactionCommit(event, transaction);
    return guarded(Run::commit);
  }

  @Override
  public Status transactionRollback(DsEvent event, DsTransaction transaction) {
    super.transactionRollback(event, transaction);
    return guarded(Run::rollback);
  }

  @Override
  public Status metaDataChanged(DsEvent event, DsMetaData metaData) {
    super.metaDataChanged(event, metaData);
    operations.forgetDefinitions();
    return guarded(Run::requireHealthy);
  }

  @Override
  public Status ddlOperation(
      DsOperation.OpType kind, ObjectType objectType, String objectName, String text) {
    super.ddlOperation(kind, objectType, objectName, text);
    operations.forgetDefinitions();
    return guarded(running -> {
      SourceName table = SourceName.parse(objectName);
      if (objectType == ObjectType.TABLE
          || (objectType == ObjectType.UNDEFINED && !table.schema().isEmpty())) {
        running.pipelineFor(table).ddl(table, text);
      }
    });
  }

  @Override
  public String reportStatus() {
    Run running = run;
    return running == null ? "Not started" : running.status().report();
  }

  @Override
  public void destroy() {
    try (Run running = run) {
      if (running != null) {
        Status unused = guarded(Run::stop);
      }
    } finally {
      super.destroy();
    }
  }

  private Status guarded(Consumer<Run> step) {
    Run running = requireNonNull(run, "init has not run");
    try {
      step.accept(running);
      return Status.OK;
    } catch (RuntimeException fault) {
      running.fail(fault);
      throw fault;
    }
  }
}
