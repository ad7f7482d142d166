package io.trailbridge.localbq.model;

import io.trailbridge.localbq.ServiceException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a parameterized type, such as {@code STRING(10)} or {@code NUMERIC(5, 2)}, allows. */
public record Limits(long size, int scale, RoundingMode rounding) {
  static @Nullable Limits of(Kind kind, JsonNode field) {
    boolean sized = kind == Kind.STRING || kind == Kind.BYTES;
    if ((field.hasNonNull("maxLength") && !sized)
        || ((field.hasNonNull("precision") || field.hasNonNull("scale")) && !kind.isDecimal())) {
      throw ServiceException.invalid(kind + " does not support these type parameters");
    }
    JsonNode size = field.path(sized ? "maxLength" : "precision");
    if (size.isMissingNode() || size.isNull()) {
      return null;
    }
    boolean even = field.path("roundingMode").asString("").equals("ROUND_HALF_EVEN");
    Limits limits =
        new Limits(
            size.asLong(0),
            field.path("scale").asInt(0),
            even ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP);
    long whole = limits.size - limits.scale;
    long mostWhole = sized ? Long.MAX_VALUE : kind == Kind.NUMERIC ? 29 : 38;
    if (limits.scale < 0 || limits.scale > Decimals.scale(kind) || whole < 1 || whole > mostWhole) {
      throw ServiceException.invalid("Invalid parameters for type " + limits.describe(kind));
    }
    return limits;
  }

  /** The value as it is stored, or a refusal. */
  public Object fit(String column, Object value) {
    if (value instanceof BigDecimal number) {
      BigDecimal rounded = number.setScale(scale, rounding);
      if (rounded.precision() > size) {
        throw ServiceException.invalidQuery(
            "Field %s: value is out of range for precision %s and scale %s"
                .formatted(column, size, scale));
      }
      return rounded;
    }
    long length =
        value instanceof String text
            ? text.codePointCount(0, text.length())
            : ((byte[]) value).length;
    if (length > size) {
      throw ServiceException.invalidQuery(
          "Field %s: has maximum length %s but got a value with length %s"
              .formatted(column, size, length));
    }
    return value;
  }

  String describe(Kind kind) {
    return kind + "(" + size + (scale == 0 ? "" : ", " + scale) + ")";
  }
}
