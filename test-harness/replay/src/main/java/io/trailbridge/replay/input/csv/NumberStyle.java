package io.trailbridge.replay.input.csv;

import java.time.temporal.ValueRange;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How numbers are written: their decimal character, and the one that may group digits by three. */
final class NumberStyle {
  /**
   * With nothing stated, commas count as groups only where a decimal point rules out the other
   * reading.
   */
  static final NumberStyle UNSTATED = new NumberStyle('.', ',', "\\.\\d+");

  /** SQL*Plus and spreadsheets show these exponents when they round a number to fit its column. */
  private static final ValueRange ROUNDED_EXPONENTS = ValueRange.of(5, 39);

  private final char decimal;
  private final String group;
  private final Pattern plain;
  private final Pattern grouped;

  private NumberStyle(char decimal, char group, String fractionAfterGroups) {
    this.decimal = decimal;
    this.group = String.valueOf(group);
    this.plain =
        Pattern.compile(
            "[+-]?(?:\\d++[%1$c]?\\d*+|[%1$c]\\d++)(?:[eE][+-]?(\\d{1,4}))?".formatted(decimal));
    this.grouped =
        Pattern.compile(
            "[+-]?[1-9]\\d{0,2}(?:"
                + Pattern.quote(this.group)
                + "\\d{3}){1,50}"
                + fractionAfterGroups);
  }

  static NumberStyle of(String characters) {
    if (!characters.matches("([.,])(?!\\1)\\D?")) {
      throw new BadValue("expected a decimal and a group character, such as ',.' or '.,'");
    }
    char decimal = characters.charAt(0);
    return new NumberStyle(
        decimal,
        characters.length() > 1 ? characters.charAt(1) : ' ',
        "(?:[" + decimal + "]\\d+)?");
  }

  /** The value of a NUMBER column, with a decimal point and no groups. */
  String exact(String text) {
    if (isDigits(text)) {
      return text;
    }
    Matcher number = plain.matcher(text);
    if (!number.matches()) {
      return ungrouped(text);
    } else if (number.group(1) != null
        && ROUNDED_EXPONENTS.isValidValue(Integer.parseInt(number.group(1)))) {
      throw new BadValue(
          "has an exponent, so SQL*Plus or a spreadsheet has probably rounded it; spool again after"
              + " SET NUMWIDTH 50");
    }
    return text.replace(decimal, '.');
  }

  /** The value of a BINARY_FLOAT or BINARY_DOUBLE column. */
  String floating(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> "NaN";
      case "inf", "+inf", "infinity", "~" -> "Infinity";
      case "-inf", "-infinity", "-~" -> "-Infinity";
      default -> plain.matcher(text).matches() ? text.replace(decimal, '.') : ungrouped(text);
    };
  }

  private String ungrouped(String text) {
    if (grouped.matcher(text).matches()) {
      return text.replace(group, "").replace(decimal, '.');
    } else if (text.startsWith("##")) {
      throw new BadValue("did not fit SQL*Plus's column; spool again after SET NUMWIDTH 50");
    } else if (text.matches("[+-]?[\\d.,' \\h]+")) {
      throw new BadValue(
          "has separators that can be read in more than one way; give "
              + CsvOptions.NUMERIC_CHARACTERS
              + " ',.' for a decimal comma or '.,' for a decimal point");
    }
    throw new BadValue("is not a number; if it stands for NULL, say so with " + CsvOptions.NULL);
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
