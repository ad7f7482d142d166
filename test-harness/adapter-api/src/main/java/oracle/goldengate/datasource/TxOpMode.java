package oracle.goldengate.datasource;

/** Whether the adapter keeps operations until their transaction commits. */
public enum TxOpMode {
  op,
  tx,
  meta,
  all
}
