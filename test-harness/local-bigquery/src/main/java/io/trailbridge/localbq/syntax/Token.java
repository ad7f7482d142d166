package io.trailbridge.localbq.syntax;

import java.util.Locale;

/** A token and its span. The text of BYTES holds one character per byte. */
record Token(Sort sort, String text, int start, int end) {
  enum Sort {
    WORD,
    QUOTED,
    STRING,
    BYTES,
    INTEGER,
    FLOAT,
    SYMBOL,
    END
  }

  boolean is(String keywordOrSymbol) {
    return (sort == Sort.WORD || sort == Sort.SYMBOL) && text.equalsIgnoreCase(keywordOrSymbol);
  }

  String upper() {
    return text.toUpperCase(Locale.ROOT);
  }
}
