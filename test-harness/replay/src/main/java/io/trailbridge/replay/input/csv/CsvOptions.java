package io.trailbridge.replay.input.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How an extract spells its values. The options are named after the session settings of Oracle. */
public final class CsvOptions {
  static final String DATE_FORMAT = "--nls-date-format";
  static final String TIMESTAMP_FORMAT = "--nls-timestamp-format";
  static final String TIMESTAMP_TZ_FORMAT = "--nls-timestamp-tz-format";
  static final String NUMERIC_CHARACTERS = "--nls-numeric-characters";
  static final String CHARACTER_SET = "--nls-characterset";
  static final String TIME_ZONE = "--time-zone";
  static final String EMPTY_ROWS = "--empty-rows";
  static final String NULL = "--null";
  static final String NO_HEADER = "--no-header";

  /** What a line of nothing but separators is, in a table without a key. */
  enum EmptyRows {
    keep,
    skip
  }

  @Option(
      names = DATE_FORMAT,
      paramLabel = "MASK",
      converter = Mask.class,
      description =
          "Oracle's mask for dates, such as DD-MON-RR. Not needed where the year comes first, or"
              + " has four digits and the month is named.")
  @Nullable DateMask dateFormat;

  @Option(
      names = TIMESTAMP_FORMAT,
      paramLabel = "MASK",
      converter = Mask.class,
      description = "The mask for timestamps (default: that for dates).")
  @Nullable DateMask timestampFormat;

  @Option(
      names = TIMESTAMP_TZ_FORMAT,
      paramLabel = "MASK",
      converter = Mask.class,
      description = "The mask for timestamps with a time zone (default: that for timestamps).")
  @Nullable DateMask timestampTzFormat;

  @Option(
      names = TIME_ZONE,
      paramLabel = "ZONE",
      description = "The spooling session's time zone, for zoned columns whose values name none.")
  @Nullable ZoneId timeZone;

  @Option(
      names = NUMERIC_CHARACTERS,
      paramLabel = "DG",
      converter = Numbers.class,
      description = "The decimal and group characters, such as ',.' (default: a decimal point).")
  NumberStyle numbers = NumberStyle.UNSTATED;

  @Option(
      names = CHARACTER_SET,
      paramLabel = "NAME",
      converter = CharacterSet.class,
      description = "The files' encoding, by Oracle's or Java's name (default: AL32UTF8).")
  Charset charset = UTF_8;

  @Option(
      names = "--separator",
      paramLabel = "TEXT",
      description =
          "What stands between values (default: the comma, semicolon, tab or bar in the header).")
  @Nullable String separator;

  @Option(
      names = NULL,
      paramLabel = "TEXT",
      description = "What stands for NULL, as an empty value does.")
  String nullText = "";

  @Option(
      names = NO_HEADER,
      description = "The files have no header; values are in the table's order.")
  boolean noHeader;

  @Option(
      names = EMPTY_ROWS,
      paramLabel = "keep|skip",
      description =
          "Whether a line of only separators is a row of NULLs, in a table without a key.")
  @Nullable EmptyRows emptyRows;

  private static <T> T converted(Supplier<T> conversion) {
    try {
      return conversion.get();
    } catch (BadValue e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static final class Mask implements ITypeConverter<DateMask> {
    @Override
    public DateMask convert(String mask) {
      return converted(() -> DateMask.of(mask));
    }
  }

  static final class Numbers implements ITypeConverter<NumberStyle> {
    @Override
    public NumberStyle convert(String characters) {
      return converted(() -> NumberStyle.of(characters));
    }
  }

  static final class CharacterSet implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String name) {
      String upper = name.toUpperCase(Locale.ROOT);
      String javaName =
          switch (upper) {
            case "AL32UTF8" -> "UTF-8";
            case "AL16UTF16" -> "UTF-16";
            case "US7ASCII" -> "US-ASCII";
            case "ZHS16GBK" -> "GBK";
            case "ZHS32GB18030" -> "GB18030";
            case "JA16SJIS", "JA16SJISTILDE" -> "windows-31j";
            case "JA16EUC" -> "EUC-JP";
            default ->
                upper
                    .replaceFirst("^\\w+MSWIN", "windows-")
                    .replaceFirst("^\\w+ISO8859P", "ISO-8859-");
          };
      try {
        return Charset.forName(javaName);
      } catch (IllegalArgumentException _) {
        throw new TypeConversionException(name + " is not a known character set");
      }
    }
  }
}
