package oracle.goldengate.datasource;

/** What a DDL statement acts on. */
public enum ObjectType {
  UNDEFINED,
  TABLE,
  SEQUENCE,
  VIEW,
  INDEX,
  TRIGGER,
  MATERIALIZED_VIEW,
  FUNCTION,
  PACKAGE,
  PROCEDURE,
  SYNONYM,
  PUBLIC_SYNONYM,
  CLUSTER
}
