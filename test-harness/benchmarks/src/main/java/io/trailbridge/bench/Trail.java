package io.trailbridge.bench;

import io.trailbridge.BigQueryHandler;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Operations;
import java.time.Instant;
import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;
import oracle.goldengate.datasource.DsColumn;
import oracle.goldengate.datasource.DsEvent;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsRecord;
import oracle.goldengate.datasource.DsTransaction;
import oracle.goldengate.datasource.GGTranID;
import oracle.goldengate.datasource.TxState;
import oracle.goldengate.datasource.meta.DsMetaData;
import oracle.goldengate.datasource.meta.TableMetaData;
import oracle.goldengate.util.DateString;
import org.jspecify.annotations.Nullable;

/**
 * Makes the real handler's callbacks for one table. It is thinner than the Replicat stand-in, since
 * the CPU that it uses is charged to the handler.
 */
final class Trail implements AutoCloseable {
  /** Replicat's default GROUPTRANSOPS. */
  static final int GROUP_OPERATIONS = 1000;

  static final int TRANSACTION_OPERATIONS = 5;

  private static final int FILE_OPERATIONS = 1_000_000;
  private static final int RECORD_BYTES = 500;
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  private final BigQueryHandler handler = new BigQueryHandler();
  private final DsMetaData metaData = new DsMetaData();
  private final DsEvent event = new DsEvent(this, "trail", metaData) {};
  private final DsTransaction transaction = new DsTransaction(GGTranID.UNSET);
  private final TableMetaData table;
  private long sent;
  private String csn = "";
  private DateString time = new DateString(START);

  Trail(HandlerProperties properties, TableMetaData table) {
    this.table = table;
    metaData.setTableMetaData(table);
    handler.setName(properties.handlerName());
    handler.init(properties::toProperties, metaData);
    handler.metaDataChanged(event, metaData);
    handler.transactionBegin(event, transaction);
  }

  /** An Oracle table whose key is its first column. */
  static TableMetaData table(String name, List<RowShape.Column> columns) {
    List<ColumnDefinition> definitions = columns.stream().map(Trail::definition).toList();
    return Operations.metaData(
        new TableDefinition(new QualifiedName("", Site.DATASET, name), definitions, false)
            .withKey(List.of(columns.getFirst().name())));
  }

  static GGTranID position(long operation) {
    return GGTranID.getID(
        1 + operation / FILE_OPERATIONS, operation % FILE_OPERATIONS * RECORD_BYTES);
  }

  static Instant commitTime(long operation) {
    return START.plusMillis(operation / TRANSACTION_OPERATIONS);
  }

  void insert(@Nullable String[] row) {
    add(DsOperation.OpType.DO_INSERT, column -> new Image(row[column]));
  }

  /** A compressed update: the key, and the columns that are not null in the row. */
  void update(@Nullable String[] row) {
    add(
        DsOperation.OpType.DO_UPDATE_FIELDCOMP,
        column -> row[column] == null ? new Absent() : new Image(row[column]));
  }

  void truncate() {
    add(DsOperation.OpType.DO_TRUNCATE, _ -> new Absent());
  }

  /** Source transactions have five changes, so this should follow a multiple of five. */
  void commit() {
    handler.transactionCommit(event, transaction);
    handler.transactionBegin(event, transaction);
  }

  @Override
  public void close() {
    handler.destroy();
  }

  private void add(DsOperation.OpType type, IntFunction<DsColumn> cells) {
    int ordinal = (int) (sent % TRANSACTION_OPERATIONS) + 1;
    if (ordinal == 1) {
      csn = Long.toString(sent + 1);
      time = new DateString(commitTime(sent));
    }
    // A truncate is a source transaction of its own.
    boolean last = ordinal == TRANSACTION_OPERATIONS || type.isTruncate();
    List<DsColumn> columns =
        new AbstractList<>() {
          @Override
          public DsColumn get(int index) {
            return cells.apply(index);
          }

          @Override
          public int size() {
            return table.getNumColumns();
          }
        };
    TxState state =
        ordinal == 1 ? (last ? TxState.WHOLE : TxState.BEGIN) : last ? TxState.END : TxState.MIDDLE;
    handler.operationAdded(
        event,
        transaction,
        new DsOperation(
            table.getTableName(),
            table,
            type,
            time,
            position(sent),
            state,
            new DsRecord(columns),
            last,
            GGTranID.UNSET,
            csn,
            csn,
            ordinal,
            /* hasMissingColumns= */ false));
    sent += last ? TRANSACTION_OPERATIONS - ordinal + 1 : 1;
  }

  /** The codes are GoldenGate's type and then Oracle's. */
  private static ColumnDefinition definition(RowShape.Column column) {
    return switch (column.type()) {
      case INT64, NUMERIC ->
          new ColumnDefinition(column.name(), 134, 0, 2, 18, column.scale(), false);
      case DATETIME -> new ColumnDefinition(column.name(), 192, 0, 180, 29, 0, false);
      case TIMESTAMP -> new ColumnDefinition(column.name(), 192, 0, 231, 29, 0, false);
      default -> new ColumnDefinition(column.name(), 64, 0, 1, 4000, 0, false);
    };
  }

  /** A column with no before image, and no binary value. */
  private interface AfterOnly extends DsColumn {
    @Override
    default @Nullable DsColumn getBefore() {
      return null;
    }

    @Override
    default @Nullable DsColumn getAfter() {
      return isMissing() ? null : this;
    }

    @Override
    default boolean hasBeforeValue() {
      return false;
    }

    @Override
    default boolean hasAfterValue() {
      return !isMissing();
    }

    @Override
    default boolean hasBinaryValue() {
      return false;
    }

    @Override
    default byte @Nullable [] getBinary() {
      return null;
    }
  }

  private record Image(@Nullable String text) implements AfterOnly {
    @Override
    public boolean isMissing() {
      return false;
    }

    @Override
    public boolean isValueNull() {
      return text == null;
    }

    @Override
    public String getValue() {
      return text == null ? "NULL" : text;
    }
  }

  private record Absent() implements AfterOnly {
    @Override
    public boolean isMissing() {
      return true;
    }

    @Override
    public boolean isValueNull() {
      return false;
    }

    @Override
    public String getValue() {
      return "";
    }
  }
}
