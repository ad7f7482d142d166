package oracle.goldengate.datasource;

/** An operation's place in its source transaction. */
public enum TxState {
  BEGIN,
  MIDDLE,
  END,
  WHOLE,
  UNKNOWN
}
