package io.trailbridge.config;

/** The BigQuery types that the handler writes, under their GoogleSQL names. */
public enum ColumnType {
  INT64,
  NUMERIC,
  BIGNUMERIC,
  FLOAT64,
  BOOL,
  STRING,
  BYTES,
  DATE,
  TIME,
  DATETIME,
  TIMESTAMP,
  JSON
}
