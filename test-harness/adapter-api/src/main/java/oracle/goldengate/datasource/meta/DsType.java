package oracle.goldengate.datasource.meta;

import java.io.Serializable;
import java.sql.Types;
import java.util.Arrays;

/** A column's type. */
public class DsType implements Serializable {
  /** How a value is stored, with the code that trails and DEFGEN files use. */
  public enum GGType {
    GGType_UNSET(-1),
    GG_ASCII_F(0),
    GG_ASCII_F_UP(1),
    GG_DOUBLE_F(2),
    GG_ASCII_V(64),
    GG_ASCII_V_UP(65),
    GG_DOUBLE_V(66),
    GG_16BIT_S(130),
    GG_16BIT_U(131),
    GG_32BIT_S(132),
    GG_32BIT_U(133),
    GG_64BIT_S(134),
    GG_64BIT_U(135),
    GG_REAL(140),
    GG_DOUBLE(141),
    GG_IEEE_REAL(142),
    GG_IEEE_DOUBLE(143),
    GG_DEC_U(150),
    GG_DEC_LSS(151),
    GG_DEC_LSE(152),
    GG_DEC_TSS(153),
    GG_DEC_TSE(154),
    GG_DEC_PACKED(189),
    GG_DATETIME_V(191),
    GG_DATETIME(192),
    GG_DATE_INTERVAL_Y_Y(195),
    GG_DATE_INTERVAL_MO_MO(196),
    GG_DATE_INTERVAL_Y_MO(197),
    GG_DATE_INTERVAL_D_D(198),
    GG_DATE_INTERVAL_H_H(199),
    GG_DATE_INTERVAL_D_H(200),
    GG_DATE_INTERVAL_MI_MI(201),
    GG_DATE_INTERVAL_H_MI(202),
    GG_DATE_INTERVAL_D_MI(203),
    GG_DATE_INTERVAL_S_S(204),
    GG_DATE_INTERVAL_MI_S(205),
    GG_DATE_INTERVAL_H_S(206),
    GG_DATE_INTERVAL_D_S(207),
    GG_DATE_INTERVAL_F_F(208),
    GG_DATE_INTERVAL_S_F(209),
    GG_DATE_INTERVAL_MI_F(210),
    GG_DATE_INTERVAL_H_F(211),
    GG_DATE_INTERVAL_D_F(212);

    private final int code;

    GGType(int code) {
      this.code = code;
    }
  }

  /** What the stored value means. */
  public enum GGSubType {
    GGSubType_UNSET,
    GG_SUBTYPE_DEFAULT,
    GG_SUBTYPE_UTF16_BE,
    GG_SUBTYPE_FLOAT,
    GG_SUBTYPE_FIXED_PREC,
    GG_SUBTYPE_BINARY,
    GG_SUBTYPE_CHAR_TYPE,
    GG_SUBTYPE_ASCII_GUID,
    GG_SUBTYPE_XML;

    public static GGSubType valueOf(int code) {
      return switch (code) {
        case 0, 6, 7 -> GG_SUBTYPE_DEFAULT;
        case 1 -> GG_SUBTYPE_UTF16_BE;
        case 2, 27 -> GG_SUBTYPE_FLOAT;
        case 3, 37 -> GG_SUBTYPE_FIXED_PREC;
        case 4 -> GG_SUBTYPE_BINARY;
        case 5 -> GG_SUBTYPE_CHAR_TYPE;
        case 8 -> GG_SUBTYPE_ASCII_GUID;
        case 10 -> GG_SUBTYPE_XML;
        default -> GGSubType_UNSET;
      };
    }
  }

  private final GGType type;
  private final GGSubType subType;
  private final short scale;
  private final long precision;

  private DsType(GGType type, GGSubType subType, short scale, long precision) {
    this.type = type;
    this.subType = subType;
    this.scale = scale;
    this.precision = precision;
  }

  public static DsType getDsType(GGType type, GGSubType subType, short scale, long precision) {
    return new DsType(type, subType, scale, precision);
  }

  static GGType typeOf(int code) {
    return Arrays.stream(GGType.values())
        .filter(type -> type.code == code)
        .findFirst()
        .orElse(GGType.GGType_UNSET);
  }

  public GGType getGGDataType() {
    return type;
  }

  public GGSubType getGGDataSubType() {
    return subType;
  }

  public long getPrecision() {
    return precision;
  }

  public short getScale() {
    return scale;
  }

  public int getJDBCType() {
    return switch (type) {
      case GG_16BIT_S, GG_16BIT_U -> Types.SMALLINT;
      case GG_32BIT_S, GG_32BIT_U -> Types.INTEGER;
      case GG_64BIT_S, GG_64BIT_U -> scale == 0 ? Types.BIGINT : Types.NUMERIC;
      case GG_REAL, GG_IEEE_REAL -> Types.REAL;
      case GG_DOUBLE, GG_IEEE_DOUBLE -> Types.DOUBLE;
      case GG_DEC_U, GG_DEC_LSS, GG_DEC_LSE, GG_DEC_TSS, GG_DEC_TSE, GG_DEC_PACKED -> Types.DECIMAL;
      case GG_DATETIME, GG_DATETIME_V -> Types.TIMESTAMP;
      default -> subType == GGSubType.GG_SUBTYPE_BINARY ? Types.VARBINARY : Types.VARCHAR;
    };
  }
}
