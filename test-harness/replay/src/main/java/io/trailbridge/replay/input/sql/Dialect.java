package io.trailbridge.replay.input.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Respells what H2's Oracle mode lacks, or would give another meaning. Everything here works on a
 * statement's {@linkplain Statement#code code}, and leaves quoted text alone.
 */
final class Dialect {
  static final String NAME = "(?:\"[^\"]+\"|[\\p{L}\\d_$#]+)";
  static final String QUALIFIED_NAME = NAME + "(?:\\." + NAME + "){0,2}";

  private static final String START = "(?<![\\w$#])";
  private static final String END = "(?![\\w$#])";
  private static final String TIME_UNIT = "(?:YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)";

  /** Places where a word that Oracle allows as a name is a keyword after all. */
  private static final String KEYWORD_IN_USE =
      "(?:PRIMARY|FOREIGN) KEY|NEXT VALUE|OFFSET \\d|EXTRACT ?\\( ?\\w+|INTERVAL ?(?:'[^']*' ?)?"
          + TIME_UNIT
          + "(?: ?\\([\\d, ]+\\))?(?: ?TO "
          + TIME_UNIT
          + ")?";

  private static final List<Rule> EXPRESSIONS =
      List.of(
          new Rule(
              START
                  + "(?:"
                  + KEYWORD_IN_USE
                  + "|("
                  + TIME_UNIT
                  + "|KEY|VALUE|LIMIT|OFFSET|WINDOW|ARRAY|AUTHORIZATION|QUALIFY|TOP|UNKNOWN)"
                  + END
                  + ")",
              match -> match.group(1) == null ? match.group() : '"' + match.group() + '"'),
          // Oracle has no integer division. A constant factor would be folded to one digit.
          new Rule("/", _ -> "* CAST(COALESCE(@UNSET, 1) AS DECFLOAT(40)) /"),
          new Rule(
              START + "TIMESTAMP(?= ?'[^':]+:[\\d:.]+ ?[-+A-Za-z])",
              _ -> "TIMESTAMP WITH TIME ZONE"),
          word("SYSDATE|CURRENT_DATE", "CAST(@NOW AS TIMESTAMP(0))"),
          word(
              "(?:SYS|CURRENT_|LOCAL)TIMESTAMP(?:\\(\\d\\))?",
              "CAST(@NOW AS TIMESTAMP WITH TIME ZONE)"),
          word("SYS_GUID ?\\(\\)", "HASH('MD5', CAST(NEXT VALUE FOR PUBLIC.\"guids\" AS VARCHAR))"),
          word("DBMS_RANDOM\\.\"VALUE\"(?! ?\\( ?\\d)(?:\\(\\))?", "RAND()"),
          word("BINARY_(?:FLOAT|DOUBLE)_NAN", "CAST('NaN' AS DOUBLE)"),
          word("BINARY_(?:FLOAT|DOUBLE)_INFINITY", "CAST('Infinity' AS DOUBLE)"),
          word("UTL_RAW\\.CAST_TO_RAW", "STRINGTOUTF8"),
          word("EMPTY_BLOB ?\\(\\)", "CAST(X'' AS BLOB)"),
          word("EMPTY_CLOB ?\\(\\)", "CAST(CAST(X'' AS BLOB) AS CLOB)"),
          new Rule(START + "(?:TO_N?CLOB|TO_BLOB|XMLTYPE) ?\\(", _ -> "("),
          new Rule(START + "TO_NUMBER ?\\(", _ -> "(CAST(0 AS DECFLOAT(40)) + "),
          new Rule(START + "(\\d+(?:\\.\\d*)?(?:E[-+]?\\d+)?)[FD]" + END, match -> match.group(1)),
          new Rule(
              "FROM DUAL CONNECT BY LEVEL ?<= ?(\\d+)",
              match -> "FROM SYSTEM_RANGE(1, " + match.group(1) + ") AS R(LEVEL)"));

  /** One quick pass tells that most statements need no rule. */
  private static final Pattern ANY_EXPRESSION =
      Pattern.compile(
          EXPRESSIONS.stream()
              .map(rule -> rule.target.replace(START, ""))
              .collect(joining("|", "(?=\\w)" + START + "(?:", ")")));

  private static final List<Rule> DEFINITIONS =
      List.of(
          new Rule(
              "\\) ?(?:SEGMENT CREATION|PCTFREE|TABLESPACE|STORAGE|(?:NO)?LOGGING|ORGANIZATION"
                  + "|PARTITION BY|LOB ?\\()(?s:.*)",
              _ -> ")"),
          new Rule(
              " (?:USING INDEX(?: TABLESPACE "
                  + NAME
                  + ")?|ENABLE(?: VALIDATE)?)(?= ?[,)]| ENABLE|$)",
              _ -> ""),
          new Rule(" (?:PURGE|(?:DROP|REUSE) STORAGE)$", _ -> ""),
          new Rule(" SET UNUSED", _ -> " DROP"),
          new Rule(
              "^RENAME (" + QUALIFIED_NAME + ")",
              match -> "ALTER TABLE " + match.group(1) + " RENAME"),
          word("FLOAT(?: ?\\(\\d+\\))?|DOUBLE PRECISION|REAL|NUMBER ?\\( ?\\* ?\\)", "NUMBER"),
          word("INTEGER|INT|SMALLINT|(?:DECIMAL|NUMERIC)(?! ?\\()", "NUMBER(38)"),
          new Rule(START + "NUMBER ?\\( ?\\*", _ -> "NUMBER(38"),
          word("LONG RAW", "BLOB"),
          word(
              "LONG|(?:SYS\\.)?XMLTYPE|(?<=[\\w$#\"] )(?<! IS | ADD | COLUMN | TO | MODIFY )JSON",
              "CLOB"),
          word("U?ROWID", "VARCHAR2(4000)"),
          new Rule(
              START + "TIMESTAMP(?: ?\\((\\d)\\))? WITH LOCAL TIME ZONE",
              match -> OracleTypes.localTimeDomain(requireNonNullElse(match.group(1), "6"))),
          new Rule(
              START + "NUMBER ?\\( ?(\\d{1,3}) ?, ?(-?\\d{1,3}) ?\\)",
              match ->
                  OracleTypes.number(
                      Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)))));

  private static final Pattern MODIFY =
      Pattern.compile("(?s)(ALTER TABLE " + QUALIFIED_NAME + ") MODIFY ?(?:\\((.*)\\)|(.*))");
  private static final Pattern MODIFIED_COLUMN =
      Pattern.compile(
          "(?s)("
              + NAME
              + ")(?: (?!DEFAULT |NOT NULL|NULL)(.+?))?(?: DEFAULT (.+?))?(?: ((?:NOT )?NULL))?");
  private static final Pattern LIST_ITEM =
      Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|\\([^)]*+\\)|[^,])++");

  private Dialect() {}

  static String query(String code) {
    return ANY_EXPRESSION.matcher(code).find() || code.contains("/")
        ? apply(EXPRESSIONS, code)
        : code;
  }

  /** The statements that do on H2 what this DDL does on Oracle. */
  static List<String> definition(String code) {
    String respelt = apply(DEFINITIONS, query(code));
    Matcher modify = MODIFY.matcher(respelt);
    if (!modify.matches()) {
      return List.of(respelt);
    }
    return LIST_ITEM
        .matcher(requireNonNullElse(modify.group(2), modify.group(3)))
        .results()
        .flatMap(item -> columnChanges(item.group().strip()))
        .map(change -> modify.group(1) + " ALTER COLUMN " + change)
        .toList();
  }

  /** H2's own MODIFY takes one column, and forgets whatever is not repeated. */
  private static Stream<String> columnChanges(String item) {
    Matcher column = MODIFIED_COLUMN.matcher(item);
    if (!column.matches()) {
      return Stream.of(item);
    }
    List<String> verbs = List.of(" SET DATA TYPE ", " SET DEFAULT ", " SET ");
    return IntStream.range(0, verbs.size())
        .filter(i -> column.group(i + 2) != null)
        .mapToObj(i -> column.group(1) + verbs.get(i) + column.group(i + 2));
  }

  private static String apply(List<Rule> rules, String code) {
    String result = code;
    for (Rule rule : rules) {
      result = rule.apply(result);
    }
    return result;
  }

  private static Rule word(String spellings, String replacement) {
    return new Rule(START + "(?:" + spellings + ")" + END, _ -> replacement);
  }

  private static final class Rule {
    private final String target;
    private final Pattern targetOrQuoted;
    private final Function<MatchResult, String> replacement;

    Rule(String target, Function<MatchResult, String> replacement) {
      this.target = target;
      this.targetOrQuoted = Pattern.compile(target + "|(?<quoted>'[^']*+'|\"[^\"]*+\")");
      this.replacement = replacement;
    }

    String apply(String code) {
      return targetOrQuoted
          .matcher(code)
          .replaceAll(match ->
              match.group("quoted") != null
                  ? "$0"
                  : Matcher.quoteReplacement(replacement.apply(match)));
    }
  }
}
