package io.trailbridge.replay.input.json;

/** The metadata of a record, under the formatters' old names and metaColumnsTemplate's own. */
enum Field {
  TABLE("table", "objectname"),
  OP_TYPE("op_type", "optype"),
  OP_TS("op_ts", "timestamp"),
  CURRENT_TS("current_ts", "currenttimestamp"),
  POS("pos", "position"),
  PRIMARY_KEYS("primary_keys", "primarykeycolumns"),
  TOKENS("tokens", "alltokens");

  final String usual;
  final String keyword;

  Field(String usual, String keyword) {
    this.usual = usual;
    this.keyword = keyword;
  }

  /** Says how to make GoldenGate write this field. */
  String missing() {
    return "the record has no \"%s\"; add ${%s[%s]} to the formatter's metaColumnsTemplate"
        .formatted(usual, keyword, usual);
  }
}
