package io.trailbridge.ddl;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.alter.Alter;
import net.sf.jsqlparser.statement.alter.AlterExpression;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;

/** Reads a statement about a table. What it cannot be sure of, it reports as unknown. */
public final class DdlReader {
  private static final int MAX_TEXT = 1_000_000;

  /** The parser's time grows steeply with the depth of parentheses. */
  private static final int MAX_NESTING = 10;

  private static final String QUOTED = "'[^']*+'|\"[^\"]*+\"";
  private static final String NAME = "(?:\"[^\"]*+\"|[^\\s.\"(]++)";
  private static final Pattern ALTER =
      pattern(
          "ALTER\\s+TABLE\\s+(?:IF\\s+EXISTS\\s+)?"
              + NAME
              + "(?:\\s*\\.\\s*"
              + NAME
              + "){0,2}\\s*");

  /** Comments and blanks, text in Oracle's own quotes such as q'[it's]', and other quoted text. */
  private static final Pattern LEXEME =
      pattern(
          "(--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\\s++)"
              + "|(?<![\\w$#])N?Q'(\\[.*?(?:](?=')|\\z)|\\{.*?(?:}(?=')|\\z)|\\(.*?(?:\\)(?=')|\\z)"
              + "|<.*?(?:>(?=')|\\z)|(\\S).*?(?:\\3(?=')|\\z))(')?|"
              + QUOTED);

  /** Changes to constraints, logging and storage, which leave every row as it is. */
  private static final Pattern HARMLESS =
      pattern(
          "(?:(?:ADD|DROP|MODIFY|RENAME)\\s*\\(?\\s*(?:CONSTRAINT|PRIMARY|UNIQUE|FOREIGN|CHECK|SUPPLEMENTAL)"
              + "|(?:ADD|SPLIT|MERGE|COALESCE|RENAME|MODIFY)\\s+(?:SUB)?PARTITIONS?"
              + "|DROP\\s+(?:UNUSED\\s+COLUMNS|COLUMNS\\s+CONTINUE)|MODIFY\\s+(?:LOB|DEFAULT)"
              + "|SET\\s+(?:INTERVAL|SUBPARTITION|PARTITIONING)|ENABLE|DISABLE|MOVE|SHRINK|READ|ALLOCATE"
              + "|DEALLOCATE|(?:NO\\s*)?(?:LOGGING|PARALLEL|COMPRESS|CACHE|INMEMORY|MONITORING|FLASHBACK)"
              + "|(?:ROW|COLUMN)\\s+STORE|STORAGE|PCTFREE|PCTUSED|INITRANS|RESULT_CACHE|ILM)(?![\\w$#])");

  /** What would make a statement that starts harmlessly do more. */
  private static final Pattern FURTHER_ACTION =
      pattern(
          "\\b(?:DEFAULT(?!\\s+ATTRIBUTES|\\s*\\))|TRUNCATE|EXCHANGE|INCLUDING\\s+ROWS|IDENTITY"
              + "|DROP\\s+(?:SUB)?PARTITIONS?|RENAME\\s+(?:COLUMN|TO))\\b");

  private static final Pattern TOKEN = pattern(QUOTED + "|[\\p{L}\\p{M}\\p{N}_$#]++|\\S");
  private static final Pattern BEFORE_NAME = pattern("ADD|MODIFY|DROP|COLUMN");
  private static final Pattern COLUMN_NAME =
      pattern("(?!(?:COLUMN|CONSTRAINT|PRIMARY|UNIQUE|FOREIGN|CHECK)$)\\p{L}.*");

  private DdlReader() {}

  /** Empty for a statement that needs nothing done, beyond what the next metadata will show. */
  public static List<Step> read(String text) {
    if (text.length() > MAX_TEXT) {
      return List.of(Step.Unknown.rows("it is longer than " + MAX_TEXT + " characters"));
    }
    String sql =
        outsideQuotes(
                LEXEME.matcher(text).replaceAll(DdlReader::plain), " ++(?:; *+\\z)?|; *+\\z", " ")
            .strip();
    Matcher alter = ALTER.matcher(sql);
    if (alter.lookingAt()) {
      return alter(sql.substring(alter.end()));
    }
    if (startsWith(sql, "TRUNCATE\\s+TABLE")) {
      return List.of(new Step.Truncate());
    }
    if (startsWith(sql, "DROP\\s+TABLE")) {
      return List.of(new Step.DropTable());
    }
    if (startsWith(sql, "CREATE\\s+(\\w+\\s+){0,2}TABLE")) {
      return List.of(new Step.CreateTable());
    }
    if (startsWith(sql, "RENAME")) {
      return List.of(renamedTable());
    }
    return startsWith(
            sql,
            "COMMENT|GRANT|REVOKE|ANALYZE|(NO)?AUDIT|PURGE|(DIS)?ASSOCIATE|CREATE|DROP|ALTER"
                + " (?!TABLE)\\w+")
        ? List.of()
        : List.of(Step.Unknown.rows("it is of an unknown kind"));
  }

  /** A name as Oracle stores it. Letters change case one by one, so that ß stays as it is. */
  static String identifier(String written) {
    return written.startsWith("\"") || written.startsWith("`")
        ? written.substring(1, written.length() - 1)
        : written
            .codePoints()
            .map(Character::toUpperCase)
            .mapToObj(Character::toString)
            .collect(joining());
  }

  /** The replacement of a {@link #LEXEME}, whose groups are 1: blank, 2: odd text, 4: its end. */
  private static String plain(MatchResult lexeme) {
    if (lexeme.group(4) == null) {
      return lexeme.group(1) == null ? "$0" : " ";
    }
    String text = lexeme.group(2).substring(1, lexeme.group(2).length() - 1);
    return Matcher.quoteReplacement("'" + text.replace("'", "''") + "'");
  }

  private static List<Step> alter(String action) {
    String words = action.replaceAll(QUOTED, " _ ");
    if (HARMLESS.matcher(words).lookingAt() && !FURTHER_ACTION.matcher(words).find()) {
      return List.of();
    }
    if (pattern("\\b(SUB)?PARTITIONS?\\b").matcher(words).find()) {
      return List.of(Step.Unknown.rows("it may add or remove the rows of a partition"));
    }
    if (nestsTooDeeply(words)) {
      return List.of(unparsed());
    }
    try {
      Alter parsed =
          (Alter)
              CCJSqlParserUtil.newParser("ALTER TABLE t " + withQuotedNames(forParser(action)))
                  .withAllowComplexParsing(false)
                  .Statement();
      return parsed.getAlterExpressions().stream().flatMap(DdlReader::steps).toList();
    } catch (ParseException | TokenMgrException | ClassCastException | StackOverflowError e) {
      return List.of(unparsed());
    }
  }

  private static boolean nestsTooDeeply(String words) {
    int depth = 0;
    for (int i = 0; i < words.length() && depth <= MAX_NESTING; i++) {
      depth += words.charAt(i) == '(' ? 1 : words.charAt(i) == ')' ? -1 : 0;
    }
    return depth > MAX_NESTING;
  }

  private static Step unparsed() {
    return new Step.Unknown(
        "it cannot be parsed",
        "ALTER TABLE %1$s <the same change>; UPDATE %1$s SET <the values that it gave old rows>"
            + " WHERE TRUE;");
  }

  /** Respells the Oracle forms that the parser lacks. */
  private static String forParser(String action) {
    // The parser may take a backslash for an escape, so NewColumns gets those percent-encoded.
    String sql = TOKEN.matcher(action).replaceAll(DdlReader::withoutBackslashes);
    sql = outsideQuotes(sql, "^SET\\s+UNUSED\\b", "DROP ");
    // How the change is carried out, and where large objects are stored, make no difference.
    sql =
        outsideQuotes(
            sql, "(?: CASCADE CONSTRAINTS| INVALIDATE| ONLINE| CHECKPOINT(?: \\d+)?){1,4}\\z", "");
    sql = outsideQuotes(sql, "(?<=\\)) ?LOB ?\\((?!.*\\b(?:ADD|MODIFY|DROP)\\b).*", "");
    sql = outsideQuotes(sql, "\\bNUMBER\\s*\\(\\s*\\*\\s*\\)", "NUMBER");
    sql = outsideQuotes(sql, "\\bNUMBER\\s*\\(\\s*\\*", "NUMBER(38");
    sql = outsideQuotes(sql, "\\bCHAR(?:ACTER)? ?\\( ?(\\d+) CHAR\\b", "NCHAR($1");
    sql =
        outsideQuotes(
            sql, "\\bNUMBER\\s*\\(\\s*(\\d+)\\s*,\\s*-", NewColumns.NEGATIVE_SCALE + "($1,");
    return outsideQuotes(sql, "(?<=\\s)RAW\\s*\\(", "VARBINARY(");
  }

  private static String withoutBackslashes(MatchResult token) {
    return token.group().startsWith("'")
        ? Matcher.quoteReplacement(token.group().replace("%", "%25").replace("\\", "%5C"))
        : "$0";
  }

  /** The parser reserves many words that Oracle allows as column names, such as TEXT. */
  private static String withQuotedNames(String action) {
    StringBuilder quoted = new StringBuilder();
    Matcher token = TOKEN.matcher(action);
    int depth = 0;
    boolean atName = false;
    boolean inList = false;
    while (token.find()) {
      String word = token.group();
      if (atName && COLUMN_NAME.matcher(word).matches()) {
        token.appendReplacement(quoted, Matcher.quoteReplacement('"' + identifier(word) + '"'));
        atName = false;
      } else if (word.equals("(")) {
        inList = depth == 0 ? atName : inList;
        atName &= depth++ == 0;
      } else {
        depth -= word.equals(")") ? 1 : 0;
        atName =
            depth == 0
                ? BEFORE_NAME.matcher(word).matches()
                    || (word.equalsIgnoreCase("TO") && startsWith(action, "RENAME"))
                : depth == 1 && inList && word.equals(",");
      }
    }
    return token.appendTail(quoted).toString();
  }

  private static Stream<Step> steps(AlterExpression change) {
    List<? extends ColumnDefinition> columns = change.getColDataTypeList();
    Stream<Step> unknown = Stream.of(Step.Unknown.rows("its effect is not known"));
    return switch (change.getOperation()) {
      case ADD -> columns == null ? unknown : columns.stream().flatMap(NewColumns::read);
      case MODIFY, ALTER ->
          columns == null ? unknown : columns.stream().flatMap(DdlReader::modified);
      case RENAME ->
          change.getColumnOldName() == null
              ? unknown
              : Stream.of(
                  new Step.RenameColumn(
                      identifier(change.getColumnOldName()), identifier(change.getColumnName())));
      case DROP ->
          change.getColumnName() == null && change.getPkColumns() == null
              ? unknown
              : (change.getColumnName() == null
                      ? change.getPkColumns()
                      : List.of(change.getColumnName()))
                  .stream().map(name -> new Step.DropColumn(identifier(name)));
      case RENAME_TABLE -> Stream.of(renamedTable());
      default -> unknown;
    };
  }

  /** Padding is added to old rows with no trace. */
  private static Stream<Step> modified(ColumnDefinition column) {
    String type = String.valueOf(column.getColDataType()).toUpperCase(Locale.ROOT);
    if (!NewColumns.isPadded(type)) {
      return NewColumns.typed(identifier(column.getColumnName()), type).stream()
          .filter(typed -> typed.type().isExactNumber())
          .map(Step.ResizeNumber::new);
    }
    return Stream.of(
        new Step.Unknown(
            "it may pad the old values of " + identifier(column.getColumnName()),
            "UPDATE %s SET <column> = RPAD(<column>, <length>) WHERE TRUE;"));
  }

  private static Step renamedTable() {
    return new Step.Unknown(
        "the table's changes will come under another name", "ALTER TABLE %s RENAME TO <new name>;");
  }

  private static String outsideQuotes(String sql, String target, String replacement) {
    return pattern("(?:" + target + ")|" + QUOTED)
        .matcher(sql)
        .replaceAll(found ->
            found.group().startsWith("'") || found.group().startsWith("\"") ? "$0" : replacement);
  }

  private static boolean startsWith(String sql, String words) {
    return pattern("(?:" + words + ")\\b").matcher(sql).lookingAt();
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }
}
