package io.trailbridge.config;

/**
 * One entry of {@code metaColumnsTemplate}.
 *
 * @param argument what follows the dot, or empty
 */
public record MetaColumn(String name, Keyword keyword, String argument) {

  /** Oracle's keywords, which are spelt in lower case without the underscores. */
  public enum Keyword {
    OP_TYPE,
    POSITION,
    POSITION_NUMBER,
    SEQNO,
    SEQNO_NUMBER,
    RBA,
    RBA_NUMBER,
    TIMESTAMP,
    TIMESTAMP_MICRO,
    CURRENT_TIMESTAMP,
    CURRENT_TIMESTAMP_MICRO,
    CURRENT_TIMESTAMP_ISO8601,
    CATALOG,
    SCHEMA,
    TABLE,
    OBJECT_NAME,
    CSN,
    XID,
    OP_SEQNO,
    OP_SEQNO_NUMBER,
    TX_IND,
    TOKEN,
    ALL_TOKENS,
    SYS,
    ENV,
    JAVA_PROP,
    STATIC,
    PRIMARY_KEY_COLUMNS,
    PRIMARY_KEYS,
    METADATA_CHANGED,
    GROUP_NAME
  }
}
