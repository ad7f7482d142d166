package io.trailbridge.replay.input.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScriptTest {
  private static final String TABLE =
      "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, a VARCHAR2(20), b CLOB);\n";

  @Test
  void aKeyShiftIsOneUpdateForEachRow() {
    assertThat(
            trail(
                Images.COMPRESSED,
                TABLE
                    + """
                    INSERT INTO s.t SELECT LEVEL, 'x', NULL FROM dual CONNECT BY LEVEL <= 2;
                    UPDATE s.t SET id = id + 1;
                    """))
        .containsExactly(
            "INSERT  > 1,x,NULL",
            "INSERT  > 2,x,NULL",
            "UPDATE 1,ABSENT,ABSENT > 2,ABSENT,ABSENT",
            "UPDATE 2,ABSENT,ABSENT > 3,ABSENT,ABSENT;");
  }

  @Test
  void aTableWithoutAKeyKeepsAllButItsLargeObjects() {
    assertThat(
            trail(
                Images.COMPRESSED,
                """
                CREATE TABLE s.t (a CHAR(2), b NUMBER, c CLOB);
                INSERT INTO s.t VALUES ('a', 1, 'text');
                UPDATE s.t SET b = 2;
                DELETE FROM s.t
                """))
        .endsWith("UPDATE a ,1,ABSENT > a ,2,ABSENT", "DELETE a ,2,ABSENT > ;");
  }

  @Test
  void rolledBackWorkIsVoidedAndWorkPastASavepointIsNeverLogged() {
    assertThat(
            trail(
                Images.FULL,
                TABLE
                    + """
                    INSERT INTO s.t (id) VALUES (1);
                    ROLLBACK;
                    INSERT INTO s.t (id) VALUES (2);
                    SAVEPOINT here;
                    INSERT INTO s.t (id) VALUES (3);
                    ROLLBACK TO here;
                    TRUNCATE TABLE s.t REUSE STORAGE;
                    """))
        .containsExactly(
            "INSERT  > 1,NULL,NULL", "ROLLBACK", "INSERT  > 2,NULL,NULL;", "TRUNCATE  > ;");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NUMBER(18,2)                      | 1.5                                    | 134/3/2/18/2   | 1.5
          NUMBER(19)                        | 7                                      | 64/3/2/19/0    | 7
          NUMBER(4,-3)                      | 9999000                                | 64/3/2/4/-3    | 9999000
          NUMBER(2,6)                       | 0.000042                               | 134/3/2/2/6    | 0.000042
          NUMBER(2,2)                       | 0                                      | 134/3/2/2/2    | 0
          NUMBER(*,0)                       | 7                                      | 64/3/2/38/0    | 7
          INTEGER                           | 12345678901234567890                   | 64/3/2/38/0    | 12345678901234567890
          NUMBER                            | 1/3                                    | 64/2/2/50/0    | 0.3333333333333333333333333333333333333333
          FLOAT(126)                        | 0.12345678901234567890123              | 64/2/2/50/0    | 0.12345678901234567890123
          NUMBER                            | TO_NUMBER('12.5')                      | 64/2/2/50/0    | 12.5
          BINARY_FLOAT                      | 1.5f                                   | 142/0/100/4/0  | 1.5
          BINARY_DOUBLE                     | -BINARY_DOUBLE_INFINITY                | 143/0/101/8/0  | -Infinity
          DATE                              | TO_DATE('1582-10-04', 'YYYY-MM-DD')    | 192/0/12/19/0  | 1582-10-04:00:00:00
          DATE DEFAULT SYSDATE              | DEFAULT                                | 192/0/12/19/0  | 2026-01-01:00:00:00
          TIMESTAMP(9)                      | TIMESTAMP '2024-03-10 02:30:00.000000001' | 192/0/187/29/0 | 2024-03-10:02:30:00.000000001
          TIMESTAMP WITH TIME ZONE          | TIMESTAMP '2025-02-10 09:00:00 +05:30' | 192/0/188/36/0 | 2025-02-10:09:00:00.000000000 +05:30
          TIMESTAMP(3) WITH LOCAL TIME ZONE | TIMESTAMP '2025-02-10 09:00:00 +05:30' | 192/0/232/29/0 | 2025-02-10:03:30:00.000000000
          INTERVAL YEAR(2) TO MONTH         | INTERVAL '1-2' YEAR TO MONTH           | 64/0/189/13/0  | +01-02
          INTERVAL DAY(2) TO SECOND(6)      | INTERVAL '-3 04:05:06' DAY TO SECOND   | 64/0/190/29/0  | -03 04:05:06.000000
          VARCHAR2(30 CHAR) NOT NULL ENABLE | q'[it's; -- a/b sysdate]'              | 64/0/1/30/0    | it's; -- a/b sysdate
          JSON                              | '{"a":1}'                              | 64/0/112/4000/0 | {"a":1}
          NCLOB                             | EMPTY_CLOB()                           | 64/0/112/4000/0 | ``
          BLOB                              | UTL_RAW.CAST_TO_RAW('ab')              | 64/4/113/4000/0 | 6162
          RAW(2)                            | HEXTORAW('00ff')                       | 64/4/23/2/0    | 00ff
          BOOLEAN                           | TRUE                                   | 132/0/252/1/0  | 1
          """)
  void givesOracleTypesAsGoldenGateDoes(String type, String literal, String codes, String text) {
    SqlScript script =
        SqlScript.of(
            "CREATE TABLE s.t (value "
                + type
                + "); INSERT INTO s.t (value) VALUES ("
                + literal
                + ")");
    RowChange row = (RowChange) events(script).getLast();
    ColumnDefinition column = row.table().columns().getFirst();

    assertThat(
            LongStream.of(
                    column.type(),
                    column.subType(),
                    column.nativeType(),
                    column.length(),
                    column.scale())
                .mapToObj(Long::toString)
                .collect(joining("/")))
        .isEqualTo(codes);
    assertThat(show(row.after())).isEqualTo(text);
    assertThat(script.finalTables().getFirst().rows()).containsExactly(row.after());
  }

  @Test
  void followsChangesToATable() {
    List<TrailEvent> events =
        events(
            SqlScript.of(
                TABLE
                    + """
                    alter table s.t add (c number(3) default 5 not null, d date);
                    ALTER TABLE s.t MODIFY (a VARCHAR2(40) DEFAULT 'x, y', c NUMBER(5,1), id NUMBER(12));
                    ALTER TABLE s.t SET UNUSED (d);
                    ALTER SESSION SET CURRENT_SCHEMA = s;
                    RENAME t TO u;
                    INSERT INTO u (id) VALUES (1);
                    CREATE TABLE v AS SELECT id FROM u;
                    """));

    assertThat(events)
        .contains(
            new TrailEvent.Ddl(
                new QualifiedName("", "S", "T"),
                "alter table s.t add (c number(3) default 5 not null, d date)"));
    assertThat(events)
        .filteredOn(RowChange.class::isInstance)
        .map(RowChange.class::cast)
        .map(row -> row.table().name() + " " + show(row.after()))
        .containsExactly("S.U 1,x, y,NULL,5", "S.V 1");
  }

  @Test
  void readsAScriptAsSqlDeveloperSavesIt() {
    String saved =
        """
        \uFEFFSET DEFINE OFF
        REM it's an export
        CREATE TABLE "S"."T" ("ID" NUMBER(9,0), /* don't; */ "A" VARCHAR2(20 BYTE), B CLOB,
          CONSTRAINT pk PRIMARY KEY (id) USING INDEX ENABLE) SEGMENT CREATION IMMEDIATE TABLESPACE "USERS"
        /
        GRANT SELECT ON s.t TO ogg;
        Insert into S.T (ID,A) values ('1','two
        lines');;
        commit work;
        EXIT
        """
            .replace("\n", "\r\n");

    assertThat(trail(Images.FULL, saved)).containsExactly("INSERT  > 1,two\nlines,NULL;");
  }

  @Test
  void aLongerScriptBeginsWithTheSameEventsAndALaterEpochCommitsLater() {
    String start =
        "CREATE TABLE s.t (id RAW(16), at TIMESTAMP); INSERT INTO s.t VALUES (SYS_GUID(),"
            + " SYSTIMESTAMP); COMMIT;";
    List<TrailEvent> shorter = events(SqlScript.of(start));
    List<TrailEvent> longer = events(SqlScript.of(start + "DELETE FROM s.t;"));
    RowChange latest = (RowChange) longer.getLast();
    RowChange nextEpoch = (RowChange) events(SqlScript.of(start).inEpoch(1)).getLast();

    assertThat(longer.subList(0, shorter.size())).isEqualTo(shorter);
    assertThat(nextEpoch.commit().time()).isAfter(latest.commit().time());
    assertThat(Long.parseLong(nextEpoch.commit().csn()))
        .isGreaterThan(Long.parseLong(latest.commit().csn()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INSERT INTO s.nothing VALUES (1)                 | NOTHING
          INSERT INTO s.t (a) VALUES ('open                | never closed
          BEGIN NULL; END;                                 | no PL/SQL
          CREATE TABLE s.u (id UUID)                       | not an Oracle type
          ROLLBACK TO nowhere                              | no savepoint NOWHERE
          INSERT INTO s.t VALUES (1, 'a', FILE_READ('pom.xml', NULL)) | Admin rights
          """)
  void namesTheLineOfAStatementThatCannotRun(String statement, String cause) {
    assertThatThrownBy(() -> events(SqlScript.of(TABLE + "\n" + statement)))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("script, line 3: ")
        .hasMessageContaining(cause);
  }

  private static List<TrailEvent> events(Input input) {
    try (Stream<TrailEvent> events = input.events()) {
      return events.toList();
    }
  }

  /** A line for each event but DDL. A semicolon marks the end of a transaction. */
  private static List<String> trail(Images images, String script) {
    return events(images.apply(SqlScript.of(script))).stream()
        .filter(event -> !(event instanceof TrailEvent.Ddl))
        .map(event ->
            event instanceof RowChange row
                ? row.kind()
                    + " "
                    + show(row.before())
                    + " > "
                    + show(row.after())
                    + (row.last() ? ";" : "")
                : "ROLLBACK")
        .toList();
  }

  private static String show(List<Cell> image) {
    return image.stream()
        .map(cell ->
            switch (cell) {
              case Cell.Text(String text) -> text;
              case Cell.Binary(ByteBuffer bytes) ->
                  IntStream.range(0, bytes.limit())
                      .mapToObj(i -> HexFormat.of().toHexDigits(bytes.get(i)))
                      .collect(joining());
              case Cell.Empty empty -> empty.name();
            })
        .collect(joining(","));
  }
}
