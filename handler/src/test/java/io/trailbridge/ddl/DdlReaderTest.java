package io.trailbridge.ddl;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.SourceColumn;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DdlReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          add c number(9) default -7 | add C DECIMAL(9,0) = -7
          ADD (c NUMBER(5,2) DEFAULT 1.005 NOT NULL) | add C DECIMAL(5,2) = 1.01
          ADD c NUMBER(4,-3) DEFAULT 1500 | add C DECIMAL(4,-3) = 2000
          ADD c NUMBER(*,2) DEFAULT '3' | add C DECIMAL(38,2) = 3.00
          ADD c NUMBER DEFAULT .5 | add C NUMBER = .5
          ADD c NUMBER DEFAULT (0) NOT NULL ENABLE | add C NUMBER = 0
          ADD c INTEGER DEFAULT ON NULL 1 | add C DECIMAL(38,0) = 1
          ADD c BINARY_DOUBLE DEFAULT 1.5 | add C BINARY_FLOAT = 1.5
          ADD c BINARY_FLOAT DEFAULT 16777217 | add C BINARY_FLOAT = 1.6777216E7
          ADD c BINARY_DOUBLE DEFAULT 0.1f | add C BINARY_FLOAT = null; fill C
          ADD c VARCHAR2(9 CHAR) DEFAULT 'it''s -- /*' | add C TEXT = it's -- /*
          ADD c VARCHAR2(9 BYTE) DEFAULT 'a\\' | add C TEXT = a\\
          ADD c VARCHAR2(30) DEFAULT 'DROP PARTITION p' | add C TEXT = DROP PARTITION p
          ADD c VARCHAR2(9) DEFAULT q'[it's]' | add C TEXT = it's
          ADD c VARCHAR2(9) DEFAULT nq'!'  --$1!' | add C TEXT = '  --$1
          ADD c VARCHAR2(9) DEFAULT ('a') + ('b') | add C TEXT = null; fill C
          ADD c VARCHAR2(9) DEFAULT '\\''; \\\\n' | add C TEXT = \\'; \\\\n
          ADD c VARCHAR2(9) DEFAULT ('N') | add C TEXT = N
          ADD c NVARCHAR2(9) DEFAULT N'é' | add C TEXT = é
          ADD c VARCHAR2(9) DEFAULT '' | add C TEXT = null
          ADD c VARCHAR2(9) DEFAULT 5 CONSTRAINT k CHECK (c <> 'x') | add C TEXT = 5
          ADD c CHAR(3) DEFAULT 'ab' | ^add C TEXT = ab ^
          ADD c CHAR(3) DEFAULT 'é' | add C TEXT = null; fill C
          ADD c CHAR(3 CHAR) DEFAULT 'é' | ^add C TEXT = é  ^
          ADD c DATE DEFAULT DATE '2020-02-29' | add C DATETIME = 2020-02-29
          ADD c DATE DEFAULT to_date('2020-02-29','yyyy-mm-dd') | add C DATETIME = 2020-02-29
          ADD c TIMESTAMP(3) DEFAULT TIMESTAMP '2020-01-01 10:00:00.5' | add C DATETIME = 2020-01-01 10:00:00.5
          ADD c TIMESTAMP WITH TIME ZONE DEFAULT TIMESTAMP '2020-01-01 10:00:00 +05:30' | add C INSTANT = 2020-01-01 10:00:00 +05:30
          ADD c TIMESTAMP(6) WITH LOCAL TIME ZONE | add C INSTANT = null
          ADD c RAW(2) DEFAULT HEXTORAW('00FF') | add C BINARY = AP8=
          add c long raw | add C BINARY = null
          ADD c BOOLEAN DEFAULT TRUE | add C BOOLEAN = true
          ADD (c CLOB) LOB (c) STORE AS SECUREFILE (TABLESPACE users) | add C TEXT = null
          ADD c NUMBER INVISIBLE DEFAULT 1 | add C NUMBER = 1
          ADD ("Mixed, case" DATE, cost$ DATE, n#2 DATE) | add Mixed, case DATETIME = null; add COST$ DATETIME = null; add N#2 DATETIME = null
          ADD (größe DATE, value DATE, key DATE) | add GRÖßE DATETIME = null; add VALUE DATETIME = null; add KEY DATETIME = null
          ADD partition NUMBER DEFAULT 1 | unknown
          ADD primary_flag NUMBER DEFAULT 1 | add PRIMARY_FLAG NUMBER = 1
          ADD c XMLTYPE | add C
          ADD c INTERVAL DAY(2) TO SECOND(6) | add C
          ADD c INTERVAL YEAR TO MONTH DEFAULT INTERVAL '1-2' YEAR TO MONTH | add C; fill C
          ADD (a NUMBER DEFAULT 1, b DATE DEFAULT SYSDATE) | add A NUMBER = 1; add B DATETIME = null; fill B
          ADD c NUMBER DEFAULT 1 + 2 | add C NUMBER = null; fill C
          ADD c NUMBER DEFAULT s.NEXTVAL | add C NUMBER = null; fill C
          ADD c NUMBER GENERATED ALWAYS AS IDENTITY | add C NUMBER = null; fill C
          ADD c NUMBER AS (a + 1) | add C NUMBER = null; fill C
          ADD c VARCHAR2(9) DEFAULT USER | add C TEXT = null; fill C
          ADD c VARCHAR2(9) DEFAULT 1.5 | add C TEXT = null; fill C
          ADD c DATE DEFAULT '01-FEB-20' | add C DATETIME = null; fill C
          ADD c TIMESTAMP(0) DEFAULT TIMESTAMP '2020-01-01 10:00:00.5' | add C DATETIME = null; fill C
          ADD c TIMESTAMP(0) WITH TIME ZONE DEFAULT TIMESTAMP '2020-01-01 10:00:00.5 +01:00' | add C INSTANT = null; fill C
          ADD c TIMESTAMP WITH TIME ZONE DEFAULT TIMESTAMP '2020-01-01 10:00:00' | add C INSTANT = null; fill C
          ADD c FLOAT(5) DEFAULT 123.45 | add C NUMBER = null; fill C
          ADD c FLOAT DEFAULT 123.45 | add C NUMBER = 123.45
          RENAME COLUMN a TO "b" | rename A b
          RENAME COLUMN body TO text | rename BODY TEXT
          ADD (text DATE, limit NUMBER(3,1), json DATE) | add TEXT DATETIME = null; add LIMIT DECIMAL(3,1) = null; add JSON DATETIME = null
          MODIFY offset NUMBER(9) | resize OFFSET
          DROP (text, window) | drop TEXT; drop WINDOW
          DROP COLUMN a | drop A
          DROP (a, "b") | drop A; drop b
          DROP COLUMN a CASCADE CONSTRAINTS CHECKPOINT 500 | drop A
          SET UNUSED COLUMN a | drop A
          SET UNUSED (a, b) ONLINE | drop A; drop B
          MODIFY (a NUMBER(12,2), b VARCHAR2(40 CHAR)) | resize A
          MODIFY a NOT NULL |
          MODIFY (a NULL) |
          MODIFY (a DEFAULT SYSDATE) |
          MODIFY a DEFAULT 'x' |
          MODIFY a INVISIBLE |
          MODIFY a CHAR(9) | unknown
          ADD CONSTRAINT k PRIMARY KEY (a) USING INDEX TABLESPACE users |
          ADD (CONSTRAINT k CHECK (a IN ('DEFAULT', 'TRUNCATE'))) |
          ADD CONSTRAINT k FOREIGN KEY (a) REFERENCES u (a) ON DELETE CASCADE |
          ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS |
          DROP UNUSED COLUMNS |
          ADD PARTITION p VALUES LESS THAN (5) |
          ADD PARTITION p VALUES (DEFAULT) |
          MOVE TABLESPACE users |
          ENABLE ROW MOVEMENT |
          MOVE INCLUDING ROWS WHERE a > 1 | unknown
          DROP PARTITION p | unknown
          TRUNCATE SUBPARTITION p | unknown
          EXCHANGE PARTITION p WITH TABLE u | unknown
          RENAME TO u | unknown
          UPGRADE INCLUDING DATA | unknown
          ADD ((( | unknown
          """)
  void alterTable(String action, String expected) {
    for (String start :
        List.of("ALTER TABLE t ", "/* it's */ alter table \"Pdb\".s . \"a (b\" -- it's\n")) {
      assertThat(read(start + action + " ;")).isEqualTo(requireNonNullElse(expected, ""));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          truncate table s.t reuse storage | Truncate[]
          DROP TABLE s.t CASCADE CONSTRAINTS PURGE | DropTable[]
          CREATE TABLE s.t (a NUMBER) | CreateTable[]
          CREATE UNIQUE INDEX t ON t (a) |
          CREATE INDEX table_by_a ON t (a) |
          ALTER INDEX t REBUILD |
          ALTER TRIGGER t DISABLE |
          COMMENT ON TABLE t IS 'DROP TABLE t' |
          GRANT SELECT ON t TO u |
          RENAME t TO u | unknown
          FLASHBACK TABLE t TO BEFORE DROP | unknown
          """)
  void otherStatements(String ddl, String expected) {
    assertThat(read(ddl)).isEqualTo(requireNonNullElse(expected, ""));
  }

  @Test
  void hugeOrDeepStatementsAreReadOrUnknown() {
    String columns =
        IntStream.range(0, 1000)
            .mapToObj(i -> "c" + i + " NUMBER DEFAULT " + i)
            .collect(joining(", "));
    String text = "x''".repeat(10_000);

    assertThat(DdlReader.read("ALTER TABLE t ADD (" + columns + ")")).hasSize(1000);
    assertThat(read("ALTER TABLE t ADD c CLOB DEFAULT '" + text + "'"))
        .isEqualTo("add C TEXT = " + "x'".repeat(10_000));
    assertThat(read("ALTER TABLE t ADD c NUMBER DEFAULT " + "(".repeat(100_000)))
        .isEqualTo("unknown");
    assertThat(read("ALTER TABLE t ADD c NUMBER " + "/* ".repeat(100_000)))
        .isEqualTo("add C NUMBER = null");
    assertThat(read("ALTER TABLE t ADD" + " ".repeat(900_000) + "c DATE"))
        .isEqualTo("add C DATETIME = null");
    assertThat(read("ALTER TABLE t ADD c NUMBER" + " ".repeat(1_000_000))).isEqualTo("unknown");
  }

  @Test
  void aStatementThatIsCutShortNeverGivesAnotherValue() {
    String ddl =
        "ALTER TABLE t ADD (a NUMBER(4,-1) DEFAULT 120, \"b\" CHAR(2) DEFAULT 'xy' NOT NULL)";
    for (int end = "ALTER TABLE t ".length(); end < ddl.length(); end++) {
      assertThat(read(ddl.substring(0, end))).as(ddl.substring(0, end)).isEqualTo("unknown");
    }
  }

  private static String read(String ddl) {
    return DdlReader.read(ddl).stream().map(DdlReaderTest::describe).collect(joining("; "));
  }

  private static String describe(Step step) {
    if (step instanceof Step.AddColumn added) {
      SourceColumn column = added.column();
      String size =
          column.type() == SourceColumn.Type.DECIMAL
              ? "(" + column.precision() + "," + column.scale() + ")"
              : "";
      return "add " + column.name() + " " + column.type() + size + " = " + added.value();
    } else if (step instanceof Step.AddUntypedColumn added) {
      return "add " + added.name();
    } else if (step instanceof Step.ResizeNumber resized) {
      return "resize " + resized.column().name();
    } else if (step instanceof Step.FillColumn filled) {
      return "fill " + filled.name();
    } else if (step instanceof Step.RenameColumn renamed) {
      return "rename " + renamed.from() + " " + renamed.to();
    } else if (step instanceof Step.DropColumn dropped) {
      return "drop " + dropped.name();
    }
    return step instanceof Step.Unknown ? "unknown" : step.toString();
  }
}
