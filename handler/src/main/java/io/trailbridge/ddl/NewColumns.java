package io.trailbridge.ddl;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.SourceColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;

/** Reads an added column: its type, and the value that Oracle gives the rows that exist. */
final class NewColumns {
  /** Stands for NUMBER with its scale's sign removed, which the parser cannot read. */
  static final String NEGATIVE_SCALE = "NUMBER_NEGATIVE";

  private static final Pattern TYPE =
      Pattern.compile("(\\w+)[^(]*(?:\\(\\s*(\\d{1,9})[^,)]*(?:,\\s*(\\d{1,3})\\s*)?\\))?.*");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
  private static final Pattern TEXT = Pattern.compile("[Nn]?'((?:[^']++|'')*+)'");
  private static final Pattern TIME =
      Pattern.compile("(?i)(?:DATE|TIMESTAMP) ?'(\\d{4}-\\d\\d-\\d\\d[^']*)'");
  private static final Pattern ISO_DATE =
      Pattern.compile("(?i)TO_(?:DATE|TIMESTAMP)\\('([\\d :-]+)', 'YYYY-MM-DD(?: HH24:MI:SS)?'\\)");
  private static final Pattern HEX =
      Pattern.compile("(?i)(?:HEXTORAW\\()?'((?:\\p{XDigit}{2})++)'\\)?");
  private static final Pattern AFTER_DEFAULT =
      Pattern.compile("(?i)(NOT|NULL|CONSTRAINT|CHECK|UNIQUE|PRIMARY|REFERENCES|ENCRYPT)\\b");

  private NewColumns() {}

  static boolean isPadded(String type) {
    return type.toUpperCase(Locale.ROOT).matches("(N?CHAR|CHARACTER) *(\\(.*)?");
  }

  static Stream<Step> read(ColumnDefinition definition) {
    String name = DdlReader.identifier(definition.getColumnName());
    List<String> words = requireNonNullElse(definition.getColumnSpecs(), List.of());
    String typeText = String.valueOf(definition.getColDataType()).toUpperCase(Locale.ROOT);
    boolean raw = words.stream().anyMatch("RAW"::equalsIgnoreCase);
    Optional<SourceColumn> column = typed(name, typeText + (raw ? " RAW" : ""));
    Step empty =
        column
            .<Step>map(typed -> new Step.AddColumn(typed, null))
            .orElse(new Step.AddUntypedColumn(name));
    Stream<Step> unknown = Stream.of(empty, new Step.FillColumn(name));
    if (Stream.concat(Stream.of(typeText), words.stream())
        .anyMatch(word -> word.matches("(?is)AS|GENERATED.*|IDENTITY|AUTO_INCREMENT"))) {
      return unknown;
    }
    List<String> expression = defaultOf(words);
    if (expression.isEmpty()
        || (expression.size() == 1 && expression.get(0).matches("(?i)NULL|''"))) {
      return Stream.of(empty);
    }
    return column
        .filter(typed -> expression.size() == 1)
        .flatMap(typed ->
            constant(typed, typeText, expression.get(0).replaceFirst("(?s)^\\((.*)\\)$", "$1"))
                .map(value -> Stream.<Step>of(new Step.AddColumn(typed, value))))
        .orElse(unknown);
  }

  private static List<String> defaultOf(List<String> words) {
    List<String> rest =
        words.stream().dropWhile(word -> !word.equalsIgnoreCase("DEFAULT")).skip(1).toList();
    if (rest.size() > 2 && rest.get(0).equalsIgnoreCase("ON")) {
      rest = rest.subList(2, rest.size());
    }
    return Stream.concat(
            rest.stream().limit(1),
            rest.stream().skip(1).takeWhile(word -> !AFTER_DEFAULT.matcher(word).lookingAt()))
        .toList();
  }

  static Optional<SourceColumn> typed(String name, String text) {
    Matcher type = TYPE.matcher(text);
    if (!type.matches()) {
      return Optional.empty();
    }
    boolean sized = type.group(2) != null;
    int precision = sized ? Integer.parseInt(type.group(2)) : 38;
    int scale = type.group(3) == null ? 0 : Integer.parseInt(type.group(3));
    SourceColumn.Type family =
        switch (type.group(1)) {
          case "NUMBER" -> sized ? SourceColumn.Type.DECIMAL : SourceColumn.Type.NUMBER;
          case NEGATIVE_SCALE, "NUMERIC", "DECIMAL", "DEC", "INTEGER", "INT", "SMALLINT" ->
              SourceColumn.Type.DECIMAL;
          case "FLOAT", "REAL", "DOUBLE" -> SourceColumn.Type.NUMBER;
          case "BINARY_FLOAT", "BINARY_DOUBLE" -> SourceColumn.Type.BINARY_FLOAT;
          case "DATE", "TIMESTAMP" ->
              text.contains("ZONE") ? SourceColumn.Type.INSTANT : SourceColumn.Type.DATETIME;
          case "CHAR", "NCHAR", "CHARACTER", "VARCHAR", "VARCHAR2", "NVARCHAR2", "CLOB", "NCLOB" ->
              SourceColumn.Type.TEXT;
          case "LONG" -> text.endsWith("RAW") ? SourceColumn.Type.BINARY : SourceColumn.Type.TEXT;
          case "VARBINARY", "BLOB" -> SourceColumn.Type.BINARY;
          case "BOOLEAN" -> SourceColumn.Type.BOOLEAN;
          default -> null;
        };
    int signedScale = type.group(1).equals(NEGATIVE_SCALE) ? -scale : scale;
    return Optional.ofNullable(family)
        .map(f -> new SourceColumn(name, f, precision, signedScale, false, false));
  }

  /** The stored value of a literal, unless it depends on the session's settings. */
  private static Optional<String> constant(SourceColumn column, String type, String literal) {
    Optional<String> text =
        group(TEXT, literal)
            .map(quoted -> quoted.replace("''", "'").replace("%5C", "\\").replace("%25", "%"));
    Optional<String> number =
        Optional.of(text.orElse(literal)).filter(n -> NUMBER.matcher(n).matches());
    return switch (column.type()) {
      case DECIMAL ->
          number.map(n ->
              new BigDecimal(n).setScale(column.scale(), RoundingMode.HALF_UP).toPlainString());
      case NUMBER ->
          number.filter(
              n -> new BigDecimal(n).stripTrailingZeros().precision() <= digitsKept(type, column));
      case BINARY_FLOAT ->
          type.equals("BINARY_FLOAT") ? number.map(n -> Float.valueOf(n).toString()) : number;
      case TEXT ->
          text.or(() -> number.filter(n -> n.matches("0|-?[1-9]\\d{0,30}")))
              .flatMap(value ->
                  isPadded(type) ? padded(value, type, column.precision()) : Optional.of(value));
      case DATETIME ->
          group(TIME, literal)
              .or(() -> group(ISO_DATE, literal))
              .filter(time -> fits(time, type, column));
      case INSTANT ->
          group(TIME, literal)
              .filter(time ->
                  time.matches(".{19,} ?[+-][\\d:]+")
                      && fits(time.replaceFirst(" ?[+-][\\d:]+$", ""), type, column));
      case BINARY ->
          group(HEX, literal)
              .map(hex -> Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex)));
      case BOOLEAN -> Optional.of(literal).filter(value -> value.matches("(?i)true|false|0|1"));
    };
  }

  /** The precision of a FLOAT counts bits. */
  private static double digitsKept(String type, SourceColumn column) {
    int bits = type.startsWith("REAL") ? 63 : type.contains("(") ? column.precision() : 126;
    return Math.ceil(bits * Math.log10(2));
  }

  /** Whether the column keeps the time as written: no zone, and no digits to round. */
  private static boolean fits(String time, String type, SourceColumn column) {
    int digits = type.startsWith("DATE") ? 0 : type.contains("(") ? column.precision() : 6;
    return time.matches("[\\d-]{10}( [\\d:]{8}(\\.\\d{0," + digits + "}0*)?)?");
  }

  /** Unless a length counts characters, other letters than ASCII's depend on the character set. */
  private static Optional<String> padded(String value, String type, int length) {
    int width = type.contains("(") ? Math.min(length, 32_767) : 1;
    return Optional.of(value)
        .filter(text ->
            text.chars()
                .allMatch(c -> type.startsWith("N") ? !Character.isSurrogate((char) c) : c < 0x80))
        .map(text -> text + " ".repeat(Math.max(0, width - text.length())));
  }

  private static Optional<String> group(Pattern pattern, String text) {
    return Optional.of(pattern.matcher(text)).filter(Matcher::matches).map(found -> found.group(1));
  }
}
