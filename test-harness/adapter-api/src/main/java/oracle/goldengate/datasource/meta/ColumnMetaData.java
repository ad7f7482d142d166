package oracle.goldengate.datasource.meta;

import java.io.Serializable;
import java.util.Locale;

/** A column's definition. */
public class ColumnMetaData implements Serializable {
  private final String name;
  private final int index;
  private final long length;
  private final int nativeType;
  private final DsType type;
  private final boolean nullable;
  private final boolean key;
  private final int leastSignificantDigit;

  /**
   * The parameter types are Oracle's. Their meanings are ours, since only the harness calls this.
   */
  public ColumnMetaData(
      String name,
      int index,
      long length,
      short nativeType,
      short type,
      short subType,
      short nullable,
      short key,
      short keyIndex,
      long binaryLength,
      long precision,
      long scale,
      short mostSignificantDigit,
      short leastSignificantDigit) {
    this.name = name;
    this.index = index;
    this.length = length;
    this.nativeType = nativeType;
    this.type =
        DsType.getDsType(
            DsType.typeOf(type), DsType.GGSubType.valueOf(subType), (short) scale, precision);
    this.nullable = nullable != 0;
    this.key = key != 0;
    this.leastSignificantDigit = leastSignificantDigit;
  }

  public String getColumnName() {
    return name.toUpperCase(Locale.ROOT);
  }

  public String getOriginalColumnName() {
    return name;
  }

  public int getIndex() {
    return index;
  }

  public boolean isKeyCol() {
    return key;
  }

  public boolean isNullable() {
    return nullable;
  }

  public DsType getDataType() {
    return type;
  }

  public long getColumnLength() {
    return length;
  }

  public int getNativeDataType() {
    return nativeType;
  }

  public int getLeastSignificantDigit() {
    return leastSignificantDigit;
  }
}
