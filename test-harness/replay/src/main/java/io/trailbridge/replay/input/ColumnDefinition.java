package io.trailbridge.replay.input;

import java.util.Set;
import java.util.function.Predicate;

/**
 * A column's metadata, in the codes that trails and DEFGEN files use.
 *
 * @param type such as 64 for varying text, 134 for a 64-bit integer, 192 for a date
 * @param subType such as 2 for a floating number, 3 for a fixed-precision one, 4 for binary
 * @param nativeType the source database's own code, or 0 where unknown
 * @param length the external length, which a handler also sees as the precision
 */
public record ColumnDefinition(
    String name, int type, int subType, int nativeType, long length, int scale, boolean key) {

  private static final int XML = 10;
  private static final int UNZONED_LENGTH = "2026-01-31 13:05:00.123456789".length();
  private static final Set<Integer> ORACLE_ZONED = Set.of(181, 188, 231, 232);

  /** LONG, LONG RAW, objects, CLOB, BLOB, BFILE, JSON and VECTOR. */
  private static final Set<Integer> ORACLE_LARGE = Set.of(8, 24, 108, 109, 112, 113, 114, 119, 127);

  /** What a column's values are, as far as a reader must tell them apart. */
  public enum Family {
    TEXT,
    BINARY,
    NUMBER,
    FLOAT,
    DATE,
    BOOLEAN
  }

  /**
   * The subtype that a handler sees for the one in a trail or DEFGEN file. MySQL's text columns are
   * marked as binary there, and only their character set tells them from bytes.
   */
  public static int subTypeOf(int recorded, int characterSet) {
    return recorded == 4 && characterSet >= 0 ? 0 : recorded;
  }

  public Family family() {
    if (subType == 4) {
      return Family.BINARY;
    } else if (type == 132 && nativeType == 252) {
      return Family.BOOLEAN;
    } else if (type >= 140 && type <= 143) {
      return Family.FLOAT;
    } else if (type == 191 || type == 192) {
      return Family.DATE;
    }
    boolean numberAsText = subType == 2 || subType == 3 || subType == 27 || subType == 37;
    return numberAsText || (type >= 130 && type <= 189) ? Family.NUMBER : Family.TEXT;
  }

  /** Other databases use Oracle's codes for other things, so only text and bytes can be large. */
  public boolean largeObject() {
    return (subType == XML || ORACLE_LARGE.contains(nativeType))
        && (family() == Family.TEXT || family() == Family.BINARY);
  }

  /** Whether this is a timestamp with a time zone, or with the local one. */
  public boolean zoned() {
    return family() == Family.DATE
        && (ORACLE_ZONED.contains(nativeType) || length > UNZONED_LENGTH);
  }

  ColumnDefinition keyedIf(Predicate<ColumnDefinition> isKey) {
    return new ColumnDefinition(name, type, subType, nativeType, length, scale, isKey.test(this));
  }
}
