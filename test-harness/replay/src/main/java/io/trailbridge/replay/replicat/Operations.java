package io.trailbridge.replay.replicat;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.replicat.Delivery.Quirk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import oracle.goldengate.datasource.DsColumn;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsOperation.OpType;
import oracle.goldengate.datasource.DsRecord;
import oracle.goldengate.datasource.DsToken;
import oracle.goldengate.datasource.GGTranID;
import oracle.goldengate.datasource.TxState;
import oracle.goldengate.datasource.meta.ColumnMetaData;
import oracle.goldengate.datasource.meta.TableMetaData;
import oracle.goldengate.datasource.meta.TableName;
import oracle.goldengate.util.DateString;

/** Turns trail events into the adapter's objects. */
public final class Operations {
  private static final int DATE_LENGTH = "2024-02-29".length();

  private final boolean spaceInDates;
  private final boolean oldUpdateRecords;
  private final boolean keyOnlyInBefore;

  public Operations(Delivery delivery) {
    spaceInDates = delivery.has(Quirk.SPACE_IN_DATES);
    oldUpdateRecords = delivery.has(Quirk.OLD_UPDATE_RECORDS);
    keyOnlyInBefore = delivery.has(Quirk.KEY_ONLY_IN_BEFORE) && !oldUpdateRecords;
  }

  public static TableMetaData metaData(TableDefinition table) {
    List<ColumnMetaData> columns = new ArrayList<>();
    short keys = 0;
    for (ColumnDefinition column : table.columns()) {
      columns.add(
          new ColumnMetaData(
              column.name(),
              columns.size(),
              column.length(),
              (short) column.nativeType(),
              (short) column.type(),
              (short) column.subType(),
              /* nullable= */ (short) 1,
              (short) (column.key() ? 1 : 0),
              column.key() ? keys++ : -1,
              column.length(),
              column.length(),
              column.scale(),
              /* mostSignificantDigit= */ (short) 0,
              /* leastSignificantDigit= */ (short) 0));
    }
    TableMetaData metaData = new TableMetaData(new TableName(table.name().toString()), columns);
    metaData.setPseudoKey(table.pseudoKey());
    return metaData;
  }

  /** The operation for a change, which is this number, from 1, in its source transaction. */
  public DsOperation operation(RowChange change, int number, TableMetaData table) {
    List<ColumnDefinition> definitions = change.table().columns();
    Column[] columns = new Column[change.kind() == Kind.TRUNCATE ? 0 : definitions.size()];
    boolean keyChanged = false;
    for (int i = 0; i < columns.length; i++) {
      ColumnDefinition definition = definitions.get(i);
      columns[i] =
          new Column(cell(change.before(), i, definition), cell(change.after(), i, definition));
      keyChanged |= definition.key() && columns[i].isChanged();
    }
    OpType type =
        switch (change.kind()) {
          case INSERT -> OpType.DO_INSERT;
          case DELETE -> OpType.DO_DELETE;
          case TRUNCATE -> OpType.DO_TRUNCATE;
          case UPDATE ->
              oldUpdateRecords
                  ? (keyChanged ? OpType.DO_UPDATE_FIELDCOMP_PK : OpType.DO_UPDATE_FIELDCOMP)
                  : (keyChanged ? OpType.DO_UNIFIED_PK_UPDATE_VAL : OpType.DO_UNIFIED_UPDATE_VAL);
        };
    if (type.isUpdate()
        && !keyChanged
        && !change.table().pseudoKey()
        && (oldUpdateRecords || keyOnlyInBefore)) {
      Arrays.setAll(columns, i -> thinned(columns[i], definitions.get(i)));
    }
    return new Operation(change, number, table, type, Arrays.<DsColumn>asList(columns));
  }

  /** Drops an image that tells nothing about the new row, or about which row is meant. */
  private Column thinned(Column column, ColumnDefinition definition) {
    if (!column.hasBeforeValue() || !column.hasAfterValue()) {
      return column;
    }
    if (oldUpdateRecords) {
      return new Column(Cell.Empty.ABSENT, column.after());
    }
    return definition.key() ? new Column(column.before(), Cell.Empty.ABSENT) : column;
  }

  private Cell cell(List<Cell> image, int index, ColumnDefinition definition) {
    Cell cell = image.isEmpty() ? Cell.Empty.ABSENT : image.get(index);
    if (spaceInDates
        && definition.family() == ColumnDefinition.Family.DATE
        && cell instanceof Cell.Text(String text)
        && text.startsWith(":", DATE_LENGTH)) {
      return new Cell.Text(text.substring(0, DATE_LENGTH) + ' ' + text.substring(DATE_LENGTH + 1));
    }
    return cell;
  }

  static GGTranID id(TrailPosition position) {
    return GGTranID.getID(position.seqno(), position.rba());
  }

  private static final class Operation extends DsOperation {
    private final Map<String, String> tokens;

    Operation(
        RowChange change, int number, TableMetaData table, OpType type, List<DsColumn> columns) {
      super(
          table.getTableName(),
          table,
          type,
          new DateString(change.commit().time()),
          id(change.position()),
          number == 1
              ? (change.last() ? TxState.WHOLE : TxState.BEGIN)
              : (change.last() ? TxState.END : TxState.MIDDLE),
          new DsRecord(columns),
          change.last(),
          GGTranID.UNSET,
          change.commit().xid(),
          change.commit().csn(),
          number,
          /* hasMissingColumns= */ false);
      this.tokens = change.tokens();
    }

    @Override
    public DsToken getToken(String key) {
      return new DsToken(key, tokens.get(key));
    }

    @Override
    public Map<String, DsToken> getTokens() {
      return tokens.keySet().stream().collect(Collectors.toMap(key -> key, this::getToken));
    }
  }
}
