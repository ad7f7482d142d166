package io.trailbridge;

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import oracle.goldengate.datasource.AbstractHandler;
import oracle.goldengate.datasource.DsColumn;
import oracle.goldengate.datasource.DsEvent;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsRecord;
import oracle.goldengate.datasource.DsTransaction;
import oracle.goldengate.datasource.GGDataSource.Status;
import oracle.goldengate.datasource.GGTranID;
import oracle.goldengate.datasource.ObjectType;
import oracle.goldengate.datasource.TxState;
import oracle.goldengate.datasource.meta.ColumnMetaData;
import oracle.goldengate.datasource.meta.DsMetaData;
import oracle.goldengate.datasource.meta.TableMetaData;
import oracle.goldengate.datasource.meta.TableName;
import oracle.goldengate.util.DateString;

/**
 * Hands a few changes to the handler that a properties file names. The tests of the packaged jar
 * run this on Java 17, where the harness's own Replicat cannot run.
 */
public final class TinyReplicat {
  private static final TableName TABLE = new TableName("SHOP.NOTES");

  private final AbstractHandler handler;
  private final DsMetaData metaData = new DsMetaData();
  private final DsEvent event = new DsEvent(this, "test", metaData) {};
  private int commits;

  private TinyReplicat(AbstractHandler handler) {
    this.handler = handler;
  }

  public static void main(String[] args) throws Exception {
    Properties properties = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of(args[0]))) {
      properties.load(file);
    }
    AbstractHandler handler =
        Class.forName(properties.getProperty("gg.handler.bq.type"))
            .asSubclass(AbstractHandler.class)
            .getConstructor()
            .newInstance();
    handler.setName("bq");
    new TinyReplicat(handler).run(properties);
  }

  private void run(Properties properties) {
    handler.init(() -> properties, metaData);
    define("ID", "BODY");
    commit(DsOperation.OpType.DO_INSERT, "1", "first");
    commit(DsOperation.OpType.DO_INSERT, "2", "second");
    require(
        handler.ddlOperation(
            DsOperation.OpType.ALTER,
            ObjectType.TABLE,
            "SHOP.NOTES",
            "ALTER TABLE SHOP.NOTES RENAME COLUMN BODY TO LABEL"));
    define("ID", "LABEL");
    commit(DsOperation.OpType.DO_UPDATE_FIELDCOMP, "2", "corrigendum");
    System.out.println(handler.reportStatus());
    handler.destroy();
  }

  private void define(String key, String other) {
    metaData.setTableMetaData(
        new TableMetaData(TABLE, List.of(varchar(key, 0), varchar(other, 1))));
    require(handler.metaDataChanged(event, metaData));
  }

  private static ColumnMetaData varchar(String name, int index) {
    short none = 0;
    short key = (short) (index == 0 ? 1 : 0);
    return new ColumnMetaData(
        name, index, 20, (short) 1, (short) 64, none, (short) 1, key, none, 20, 0, 0, none, none);
  }

  private void commit(DsOperation.OpType type, String... values) {
    commits++;
    GGTranID position = GGTranID.getID(0, 100L * commits);
    DsTransaction transaction = new DsTransaction(position);
    DsRecord row = new DsRecord(Stream.of(values).<DsColumn>map(After::new).toList());
    DateString time = new DateString(Instant.parse("2024-01-01T00:00:00Z").plusSeconds(commits));
    require(handler.transactionBegin(event, transaction));
    require(
        handler.operationAdded(
            event,
            transaction,
            new DsOperation(
                TABLE,
                metaData.getTableMetaData(TABLE),
                type,
                time,
                position,
                TxState.WHOLE,
                row,
                true,
                GGTranID.getID(0, 100L * commits + 100),
                "1.1." + commits,
                "100" + commits,
                1,
                false)));
    require(handler.transactionCommit(event, transaction));
  }

  private static void require(Status status) {
    if (status != Status.OK) {
      throw new AssertionError("The handler answered " + status);
    }
  }

  /** A column that has only an after image, and is that image too. */
  private record After(String getValue) implements DsColumn {
    @Override
    public DsColumn getBefore() {
      return null;
    }

    @Override
    public DsColumn getAfter() {
      return this;
    }

    @Override
    public boolean hasBeforeValue() {
      return false;
    }

    @Override
    public boolean hasAfterValue() {
      return true;
    }

    @Override
    public boolean isMissing() {
      return false;
    }

    @Override
    public boolean isValueNull() {
      return false;
    }

    @Override
    public boolean hasBinaryValue() {
      return false;
    }

    @Override
    public byte[] getBinary() {
      return null;
    }
  }
}
