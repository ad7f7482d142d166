package io.trailbridge.replay.input;

/**
 * A column's metadata, in the codes that trails and DEFGEN files use.
 *
 * @param type such as 64 for varying text, 134 for a 64-bit integer, 192 for a date
 * @param subType such as 2 for a floating number, 3 for a fixed-precision one, 4 for binary
 * @param nativeType the source database's own code, or 0 where unknown
 * @param length the external length, which a handler also sees as the precision
 */
public record ColumnDefinition(
    String name, int type, int subType, int nativeType, long length, int scale, boolean key) {}
