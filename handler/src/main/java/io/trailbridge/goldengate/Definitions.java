package io.trailbridge.goldengate;

import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.SourceTable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import oracle.goldengate.datasource.meta.ColumnMetaData;
import oracle.goldengate.datasource.meta.DsType;
import oracle.goldengate.datasource.meta.TableMetaData;
import oracle.goldengate.datasource.meta.TableName;

/** Reads GoldenGate's table metadata: by subtype first, then by type, then by Oracle's own code. */
public final class Definitions {
  private static final int ORACLE_NUMBER = 2;
  private static final int ORACLE_BOOLEAN = 252;
  private static final Set<Integer> ORACLE_ZONED = Set.of(181, 188, 231, 232);

  /** LONG, LONG RAW, objects, CLOB, BLOB, BFILE, JSON and VECTOR. */
  private static final Set<Integer> ORACLE_LARGE = Set.of(8, 24, 108, 109, 112, 113, 114, 119, 127);

  private static final int ORACLE_MAX_PRECISION = 38;

  /** The text of a time with nine decimals; only a zone makes it longer. */
  private static final int UNZONED_LENGTH = 29;

  private Definitions() {}

  public static SourceTable read(TableMetaData table) {
    List<ColumnMetaData> all =
        IntStream.range(0, table.getNumColumns()).mapToObj(table::getColumnMetaData).toList();
    // In place of a key, GoldenGate marks every column that it can compare.
    boolean keyless =
        table.isPseudoKey()
            && all.stream().allMatch(column -> column.isKeyCol() || isLarge(column));
    List<SourceColumn> columns = all.stream().map(column -> read(column, keyless)).toList();
    TableName name = table.getTableName();
    return new SourceTable(
        new SourceName(
            unquoted(name.getOriginalCatalogName()),
            unquoted(name.getOriginalSchemaName()),
            unquoted(name.getOriginalShortName())),
        columns);
  }

  private static SourceColumn read(ColumnMetaData column, boolean keyless) {
    DsType type = column.getDataType();
    SourceColumn.Type family = family(column);
    boolean decimal = family == SourceColumn.Type.DECIMAL;
    return new SourceColumn(
        column.getOriginalColumnName(),
        family,
        decimal ? precision(column) : 0,
        decimal ? type.getScale() : 0,
        column.isKeyCol() && !keyless,
        isLarge(column) && !(column.isKeyCol() && !keyless));
  }

  private static SourceColumn.Type family(ColumnMetaData column) {
    DsType type = column.getDataType();
    String stored = type.getGGDataType().name();
    boolean text = stored.matches("GG_(ASCII|DOUBLE)_[FV].*");
    if (column.getNativeDataType() == ORACLE_BOOLEAN
        && (!text || type.getPrecision() <= "false".length())) {
      return SourceColumn.Type.BOOLEAN;
    }
    if (stored.startsWith("GG_DATETIME")) {
      return ORACLE_ZONED.contains(column.getNativeDataType())
              || column.getColumnLength() > UNZONED_LENGTH
          ? SourceColumn.Type.INSTANT
          : SourceColumn.Type.DATETIME;
    }
    if (stored.matches("GG_(IEEE_)?(REAL|DOUBLE)")) {
      return SourceColumn.Type.BINARY_FLOAT;
    }
    return switch (type.getGGDataSubType().name()) {
      case "GG_SUBTYPE_BINARY" -> text ? SourceColumn.Type.BINARY : SourceColumn.Type.DECIMAL;
      case "GG_SUBTYPE_FLOAT" -> SourceColumn.Type.NUMBER;
      case "GG_SUBTYPE_FIXED_PREC" -> SourceColumn.Type.DECIMAL;
      default ->
          stored.matches("GG_(\\d+BIT|DEC)_.*")
              ? SourceColumn.Type.DECIMAL
              : SourceColumn.Type.TEXT;
    };
  }

  /** The size that GoldenGate reports is a length in characters, which may exceed the precision. */
  private static int precision(ColumnMetaData column) {
    DsType type = column.getDataType();
    String stored = type.getGGDataType().name();
    if (stored.contains("BIT")) {
      // Eighteen digits is what makes INT64, and every signed word fits that.
      return stored.equals("GG_64BIT_U") ? 20 : 18;
    }
    long most =
        column.getNativeDataType() == ORACLE_NUMBER ? ORACLE_MAX_PRECISION : Short.MAX_VALUE;
    return (int)
        (type.getPrecision() > 0 ? Math.min(type.getPrecision(), most) : ORACLE_MAX_PRECISION);
  }

  /** Other databases use Oracle's codes for other things, so only text and bytes can be large. */
  private static boolean isLarge(ColumnMetaData column) {
    SourceColumn.Type family = family(column);
    return (family == SourceColumn.Type.TEXT || family == SourceColumn.Type.BINARY)
        && (ORACLE_LARGE.contains(column.getNativeDataType())
            || column.getDataType().getGGDataSubType().name().equals("GG_SUBTYPE_XML"));
  }

  private static String unquoted(String part) {
    return part.length() > 2 && part.matches("`.*`|\".*\"")
        ? part.substring(1, part.length() - 1)
        : part;
  }
}
