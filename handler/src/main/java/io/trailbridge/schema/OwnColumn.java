package io.trailbridge.schema;

import io.trailbridge.config.ColumnType;

/** The columns that the protocols add to a table. */
public enum OwnColumn {
  SEQUENCE("_sequence", ColumnType.STRING),
  STREAM("_stream", ColumnType.INT64),
  MISSING("_missing", ColumnType.STRING),
  BEFORE("_before", ColumnType.STRING),
  DELETED("deleted", ColumnType.BOOL),
  VALID_FROM("_valid_from", ColumnType.TIMESTAMP),
  VALID_TO("_valid_to", ColumnType.TIMESTAMP),
  IS_CURRENT("_is_current", ColumnType.BOOL);

  private final String usualName;
  private final ColumnType type;

  OwnColumn(String usualName, ColumnType type) {
    this.usualName = usualName;
    this.type = type;
  }

  public String usualName() {
    return usualName;
  }

  public ColumnType type() {
    return type;
  }
}
