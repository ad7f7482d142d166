package oracle.goldengate.datasource;

import java.io.Serializable;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import oracle.goldengate.datasource.meta.TableMetaData;
import oracle.goldengate.datasource.meta.TableName;
import oracle.goldengate.util.DateString;
import org.jspecify.annotations.Nullable;

/** A change to one row, or a truncate. */
public class DsOperation implements Iterable<DsColumn>, Serializable {
  /** The kinds of trail record. */
  public enum OpType {
    UNDEFINED,
    TX_ABORT,
    TX_PREPARED,
    TX_BEGIN,
    DO_DELETE,
    DO_INSERT,
    DO_UPDATE,
    DO_UPDATE_AC,
    DO_UPDATE_FIELDCOMP,
    DO_TRUNCATE,
    DO_UPDATE_FIELDCOMP_PK,
    DO_LOB,
    DO_UNIFIED_UPDATE_VAL,
    DO_UNIFIED_PK_UPDATE_VAL,
    RESTART_OK,
    RECOVERY_END,
    RESTART_ABEND,
    NSK_UNSTR_BLCK,
    NSK_FILECLOSE,
    NSK_CLOSEDFILE,
    CREATE,
    ALTER,
    DROP,
    RENAME,
    COMMENT_ON,
    GRANT,
    REVOKE,
    ANALYZE;

    public boolean isInsert() {
      return this == DO_INSERT;
    }

    public boolean isUpdate() {
      return this == DO_UNIFIED_UPDATE_VAL
          || this == DO_UPDATE_FIELDCOMP
          || this == DO_UPDATE
          || this == DO_UPDATE_AC
          || isPkUpdate();
    }

    public boolean isPkUpdate() {
      return this == DO_UNIFIED_PK_UPDATE_VAL || this == DO_UPDATE_FIELDCOMP_PK;
    }

    public boolean isDelete() {
      return this == DO_DELETE;
    }

    public boolean isTruncate() {
      return this == DO_TRUNCATE;
    }
  }

  private final TableName tableName;
  private final TableMetaData table;
  private final OpType type;
  private final DateString timestamp;
  private final GGTranID position;
  private final TxState txState;
  private final List<DsColumn> columns;
  private final boolean last;
  private final @Nullable String xid;
  private final @Nullable String csn;
  private final int operationSeqno;

  public DsOperation(
      TableName tableName,
      TableMetaData table,
      OpType type,
      DateString timestamp,
      GGTranID position,
      TxState txState,
      DsRecord record,
      boolean last,
      GGTranID nextPosition,
      @Nullable String xid,
      @Nullable String csn,
      int operationSeqno,
      boolean hasMissingColumns) {
    this.tableName = tableName;
    this.table = table;
    this.type = type;
    this.timestamp = timestamp;
    this.position = position;
    this.txState = txState;
    this.columns = record.getColumns();
    this.last = last;
    this.xid = xid;
    this.csn = csn;
    this.operationSeqno = operationSeqno;
  }

  public OpType getOperationType() {
    return type;
  }

  public TableName getTableName() {
    return tableName;
  }

  public TableMetaData getTableMetaData() {
    return table;
  }

  public final List<DsColumn> getColumns() {
    return columns;
  }

  public final DsColumn getColumn(int index) {
    return columns.get(index);
  }

  public final int getNumColumns() {
    return columns.size();
  }

  public String getPosition() {
    return position.getPosition();
  }

  public final long getPositionSeqno() {
    return position.getSeqNo();
  }

  public final long getPositionRba() {
    return position.getRBA();
  }

  public DateString getTimestamp() {
    return timestamp;
  }

  public String getTimestampAsString() {
    return timestamp.toString();
  }

  public @Nullable String getXidStr() {
    return xid;
  }

  public @Nullable String getCsnStr() {
    return csn;
  }

  public int getOperationSeqno() {
    return operationSeqno;
  }

  public TxState getTxState() {
    return txState;
  }

  public boolean isLast() {
    return last;
  }

  public DsToken getToken(String key) {
    return new DsToken(key, null);
  }

  /** The tokens that have already been asked for. */
  public Map<String, DsToken> getTokens() {
    return Map.of();
  }

  /** A value of Replicat's {@code @GETENV}, none of which the harness models. */
  public @Nullable String getEnv(String category, String key) {
    return null;
  }

  @Override
  public ListIterator<DsColumn> iterator() {
    return columns.listIterator();
  }
}
