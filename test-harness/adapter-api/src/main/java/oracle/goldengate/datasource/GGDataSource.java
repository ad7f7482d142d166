package oracle.goldengate.datasource;

/** The source of a handler's events. */
public interface GGDataSource {
  /** A handler's answer to a callback. */
  enum Status {
    OK,
    ABEND,
    CHKPT
  }
}
