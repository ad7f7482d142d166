package io.trailbridge.replay.workload;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An Oracle type with awkward values, all different from one another.
 *
 * @param constant a default that old rows can be given, or NULL
 */
record Domain(String type, String constant, List<String> literals) {
  static final Domain INTEGER = of("NUMBER(9)", "-7", "1|2|3|4|0|-1|999999999");
  static final Domain TEXT =
      of("VARCHAR2(12)", "'it''s'", "'a'|'A'|'a '|'NULL'|'～'|'🚐'|'`\\''; --'");
  static final Domain DAY =
      of(
          "DATE",
          "DATE '2020-02-29'",
          "DATE '0001-01-01'|DATE '1969-12-31'|DATE '2025-03-30'|TIMESTAMP '2025-03-30 02:30:00'"
              + "|DATE '2025-03-31'|TIMESTAMP '9999-12-31 23:59:59'");
  private static final Domain MONEY =
      of("NUMBER(12,2)", "1.005", "0|0.01|-0.01|1.28|-1.28|9999999999.99");

  static final List<Domain> INDEXABLE =
      List.of(
          INTEGER,
          TEXT,
          DAY,
          MONEY,
          of("NUMBER", "0.5", "0|1E-38|-1E-38|10|-2.5|99999999999999999999999999999999999999"),
          of("NUMBER(4,-3)", "2000", "0|1000|-1000|2000|10000|9999000"),
          of("NUMBER(3,40)", "0", "0|1E-40|-1E-40|2E-40|1E-39|999E-40"),
          of("CHAR(3)", "'Y'", "'a'|' a'|'b'|'abc'|'0'|'00'"),
          of(
              "RAW(4)",
              "HEXTORAW('00FF')",
              "HEXTORAW('00')|HEXTORAW('0000')|HEXTORAW('80')|HEXTORAW('FF')|HEXTORAW('7F000001')"),
          of(
              "BINARY_DOUBLE",
              "1.5",
              "0|0.1d|4.9E-324d|BINARY_DOUBLE_NAN|BINARY_DOUBLE_INFINITY|-BINARY_DOUBLE_INFINITY"),
          of("BINARY_FLOAT", "0.1", "0|0.5|-0.25|16777216|BINARY_FLOAT_NAN"),
          of(
              "TIMESTAMP(6)",
              "TIMESTAMP '2020-01-01 10:00:00.5'",
              times(
                  "",
                  "00:00:00",
                  "00:00:00.000001",
                  "00:00:00.001",
                  "12:00:00",
                  "23:59:59.999999")),
          of(
              "TIMESTAMP(6) WITH TIME ZONE",
              "TIMESTAMP '2020-01-01 10:00:00 +05:30'",
              times(" -08:00", "00:00:00", "15:59:59.999999", "16:00:00")
                  + "|"
                  + times(" +13:45", "00:00:00", "00:00:00.25")),
          of(
              "TIMESTAMP(6) WITH LOCAL TIME ZONE",
              "NULL",
              times(" +01:00", "00:00:00", "00:59:59.999999", "01:00:00", "02:00:00", "03:00:00")),
          of(
              "INTERVAL YEAR TO MONTH",
              "NULL",
              Stream.of("0-0", "0-1", "-0-1", "1-0", "99-11")
                  .map(span -> "INTERVAL '" + span + "' YEAR TO MONTH")
                  .collect(joining("|"))),
          of("BOOLEAN", "TRUE", "TRUE|FALSE"));

  static final List<Domain> LARGE =
      List.of(
          of("CLOB", "'none'", "EMPTY_CLOB()|'short'|RPAD('x', 5000, 'é')"),
          of("BLOB", "NULL", "EMPTY_BLOB()|HEXTORAW('0080FF')|HEXTORAW('00')"));

  private static final Domain FRACTION =
      of("NUMBER(20,4)", "NULL", "1|0.0001|-9999999999999999.9999");
  private static final Map<String, Domain> WIDER =
      Map.of(
          INTEGER.type,
          FRACTION,
          MONEY.type,
          FRACTION,
          FRACTION.type,
          of("NUMBER(38,20)", "NULL", "1|1E-20|999999999999999999.99999999999999999999"),
          TEXT.type,
          of("VARCHAR2(400)", "NULL", "'a'|RPAD('x', 300, 'y')"));

  Optional<Domain> wider() {
    return Optional.ofNullable(WIDER.get(type));
  }

  /** This type, with only the values of another. */
  Domain limitedTo(Domain narrower) {
    return new Domain(type, constant, narrower.literals);
  }

  private static Domain of(String type, String constant, String literals) {
    return new Domain(type, constant, List.of(literals.split("\\|")));
  }

  private static String times(String zone, String... times) {
    return Stream.of(times)
        .map(time -> "TIMESTAMP '1969-12-31 " + time + zone + "'")
        .collect(joining("|"));
  }
}
