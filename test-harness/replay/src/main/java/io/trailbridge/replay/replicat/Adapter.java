package io.trailbridge.replay.replicat;

import static java.util.Objects.requireNonNull;

import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent.Ddl;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import oracle.goldengate.datasource.AbstractHandler;
import oracle.goldengate.datasource.DsEvent;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsOperation.OpType;
import oracle.goldengate.datasource.DsTransaction;
import oracle.goldengate.datasource.GGDataSource.Status;
import oracle.goldengate.datasource.ObjectType;
import oracle.goldengate.datasource.meta.DsMetaData;
import oracle.goldengate.datasource.meta.TableMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Makes the handler's callbacks, as GoldenGate's Java adapter does. A transaction begins with its
 * first operation, and a table's definition is announced before any operation that uses it.
 */
final class Adapter {
  private static final Pattern DDL_WORDS =
      Pattern.compile("(?i)\\b(TABLE|COLUMN|INDEX|SEQUENCE|VIEW)\\b");

  private record Announced(TableDefinition definition, TableMetaData metaData) {}

  private final AbstractHandler handler;
  private final Observer observer;
  private final Operations operations;
  private final boolean metaDataBeforeBegin;
  private final DsMetaData metaData = new DsMetaData();
  private final DsEvent event = new DsEvent(this, "trail", metaData) {};
  private final Map<QualifiedName, Announced> tables = new HashMap<>();
  private @Nullable DsTransaction transaction;

  Adapter(AbstractHandler handler, Delivery delivery, Observer observer) {
    this.handler = handler;
    this.observer = observer;
    this.operations = new Operations(delivery);
    this.metaDataBeforeBegin = delivery.has(Delivery.Quirk.METADATA_BEFORE_BEGIN);
  }

  void init(Properties properties) {
    call(
        "init",
        () -> {
          handler.init(() -> properties, metaData);
          return Status.OK;
        });
  }

  void add(RowChange change, int number) {
    if (metaDataBeforeBegin) {
      announce(change.table());
    }
    DsTransaction open = transaction != null ? transaction : begin(change.position());
    DsOperation operation = operations.operation(change, number, announce(change.table()));
    if (!handler.isOperationMode()) {
      open.addOperation(operation);
    }
    call("operationAdded", () -> handler.operationAdded(event, open, operation));
  }

  void commit() {
    DsTransaction open = end();
    call("transactionCommit", () -> handler.transactionCommit(event, open));
  }

  void rollBack() {
    DsTransaction open = end();
    call("transactionRollback", () -> handler.transactionRollback(event, open));
  }

  void define(Ddl ddl) {
    tables.remove(ddl.object());
    call(
        "ddlOperation",
        () ->
            handler.ddlOperation(
                verb(ddl.text()), objectType(ddl.text()), ddl.object().toString(), ddl.text()));
  }

  private DsTransaction begin(TrailPosition position) {
    DsTransaction begun = new DsTransaction(Operations.id(position));
    transaction = begun;
    call("transactionBegin", () -> handler.transactionBegin(event, begun));
    return begun;
  }

  private DsTransaction end() {
    DsTransaction open = requireNonNull(transaction);
    transaction = null;
    return open;
  }

  private TableMetaData announce(TableDefinition definition) {
    Announced known = tables.get(definition.name());
    if (known != null && known.definition().equals(definition)) {
      return known.metaData();
    }
    TableMetaData table = Operations.metaData(definition);
    tables.put(definition.name(), new Announced(definition, table));
    metaData.setTableMetaData(table);
    call("metaDataChanged", () -> handler.metaDataChanged(event, metaData));
    return table;
  }

  private void call(String callback, Supplier<Status> body) {
    observer.before(callback);
    Status status;
    try {
      status = body.get();
    } catch (RuntimeException e) {
      throw new Abend(e);
    }
    if (status != Status.OK) {
      throw new Abend("The handler answered " + callback + " with " + status);
    }
  }

  private static OpType verb(String ddl) {
    String text = ddl.strip().toUpperCase(Locale.ROOT).replaceFirst("^COMMENT\\s+ON", "COMMENT_ON");
    return Arrays.stream(OpType.values())
        .filter(type -> text.startsWith(type.name()))
        .findFirst()
        .orElse(OpType.UNDEFINED);
  }

  private static ObjectType objectType(String ddl) {
    Matcher word = DDL_WORDS.matcher(ddl);
    String name = word.find() ? word.group().toUpperCase(Locale.ROOT) : "TABLE";
    return name.equals("COLUMN") ? ObjectType.TABLE : ObjectType.valueOf(name);
  }
}
