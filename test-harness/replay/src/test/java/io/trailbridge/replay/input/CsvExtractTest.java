package io.trailbridge.replay.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.csv.CsvExtract;
import io.trailbridge.replay.input.csv.CsvOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class CsvExtractTest {
  private static final List<String> ROWS =
      List.of("1,Škoda, \"RS\",-19.5,2026-01-31 13:05:00", "2,NULL,NULL,NULL");
  private static final String CLEAN =
      "ID,MODEL,PRICE,SOLD\n1,\"Škoda, \"\"RS\"\"\",-19.5,2026-01-31 13:05:00\n2,,,\n";

  @TempDir Path folder;
  private List<ColumnDefinition> columns = TrailBuilder.CAR;

  static Stream<String> spools() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        "SQL> select * from car;\n\nStock \"list, 2026\n"
            + CLEAN
            + ",,,\n\n2 rows selected.\n\nElapsed: 00:00:00.01\nSQL> spool off\n",
        """
        "sold";"id";"Model";"price";
        31-JAN-2026 01.05.00.000000 PM;1;"Škoda, ""RS""\";-19.5;
        ;2;"";;
        """,
        "ID\tMODEL\tPRICE\tSOLD\n1\tŠkoda, \"RS\"\t-19.5\t2026/01/31T13:05\n2\t\t\t\n",
        """

            ID|MODEL       | PRICE|SOLD
        ------|------------|------|-------------------
             1|Škoda, "RS" | -19.5|2026-01-31:13:05:00

            ID|MODEL       | PRICE|SOLD
        ------|------------|------|-------------------
             2|            |      |
        """);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("spools")
  void everySpoolGivesTheSameRows(String text) {
    assertThat(read(text)).isEqualTo(ROWS);
  }

  @Test
  void filesBecomeInsertsThatKnowTheirLine() throws IOException {
    Path first =
        Events.write(
            folder.resolve("a.csv"), "title\nID,MODEL,PRICE,SOLD\n1,\" two\nlines \",,\n\n2,,,\n");
    Path none = Events.write(folder.resolve("b.csv"), "\nno rows selected\n");
    Path packed =
        Events.write(
            folder.resolve("c.gz"), Events.gzip("ID;MODEL;PRICE;SOLD\n3;;;".getBytes(UTF_8)));
    InitialLoad load =
        new InitialLoad(
            new CsvExtract(List.of(first, none, packed), table(), new CsvOptions()),
            new TrailEvent.Commit(Instant.EPOCH, null, null));

    try (Stream<TrailEvent> events = load.events()) {
      assertThat(
              events
                  .map(event ->
                      Events.spelt(event)
                          + " at "
                          + load.place().orElseThrow().replace(folder + "/", ""))
                  .toList())
          .containsExactly(
              "I S.T 1, two\nlines ,NULL,NULL at a.csv, line 3",
              "I S.T 2,NULL,NULL,NULL at a.csv, line 6",
              "I S.T 3,NULL,NULL,NULL; at c.gz, line 2");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.234,5   | 31.01.26              | --nls-numeric-characters=,.;--nls-date-format=DD.MM.RR | 1234.5,2026-01-31 00:00:00
          1,234.50  | Jan 31, 2026          | --null=x                                               | 1234.50,2026-01-31 00:00:00
          1,234     | 17-DEC-80             | --nls-numeric-characters=.,;--nls-date-format=DD-MON-RR | 1234,1980-12-17 00:00:00
          .5        | 1/2/2003 12:30:00 AM  | --nls-date-format=MM/DD/YYYY HH:MI:SS AM               | .5,2003-01-02 00:30:00
          1E+100    | 20260131130500        | --nls-date-format=YYYYMMDDHH24MISS                     | 1E+100,2026-01-31 13:05:00
          (null)    | 2026-01-31T13:05:00.5 | --null=(null);--nls-date-format=YYYY-MM-DD"T"HH24:MI:SS.FF3 | NULL,2026-01-31 13:05:00.500
          """)
  void optionsSayHowValuesAreSpelt(String price, String sold, String options, String expected) {
    assertThat(read("ID;MODEL;PRICE;SOLD\n1;a;" + price + ";" + sold, options.split(";", -1)))
        .containsExactly("1,a," + expected);
  }

  @Test
  void readsZonesBytesAndFloats() {
    columns =
        List.of(
            new ColumnDefinition("AT", 192, 0, 188, 36, 0, true),
            new ColumnDefinition("B", 64, 4, 23, 16, 0, false),
            new ColumnDefinition("F", 143, 0, 101, 8, 0, false));

    assertThat(
            read(
                """
                2026-07-01 10:00:00.123456789 -7:00,00FF,1.5E+000
                01-JUL-2026 10.00.00 AM EUROPE/PARIS,,-Inf
                2026-01-01 10:00:00,,Nan
                """,
                "--no-header",
                "--time-zone=UTC"))
        .containsExactly(
            "2026-07-01 10:00:00.123456789 -07:00,0x00ff,1.5E+000",
            "2026-07-01 10:00:00 +02:00,NULL,-Infinity",
            "2026-01-01 10:00:00 +00:00,NULL,NaN");
    assertThatThrownBy(() -> read("AT,B,F\n2026-01-01 10:00:00,,"))
        .hasMessageContaining("--time-zone");
    assertThatThrownBy(() -> read("AT,B,F\n2026-10-25 02:30:00 Europe/Paris,,"))
        .hasMessageContaining("change of clocks");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3,a,1,01/02/03         | SOLD does not show which number is the day
          3,a,1,17-DEC-80        | --nls-date-format DD-MON-RR
          3,a,1,2026-02-30       | SOLD is not a date
          3,a,"1,234",           | --nls-numeric-characters
          3,a,1.2346E+10,        | NUMWIDTH
          3,a,##########,        | NUMWIDTH
          3,a,n/a,               | --null
          3,a,b,1,2026-01-01     | 5 values, not 4
          3,"a,1,                | quotation mark
          ORA-01555: too old     | 1 values, not 4
          5 rows selected.       | selected 5 rows, but the file holds 2
          """)
  void aBadRowNamesItsLineAndRemedy(String line, String cause) {
    assertThatThrownBy(() -> read(CLEAN + line))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("t.csv, line 4: ", cause);
  }

  @Test
  void theHeaderMustNameEveryColumn() {
    assertThatThrownBy(() -> read("title\nID,MOD,PRICE,SOLD\n"))
        .hasMessageContainingAll("line 2", "lacks MODEL", "\"MOD\"");
    assertThatThrownBy(() -> read("1,a,2,\n")).hasMessageContaining("--no-header");
  }

  @Test
  void theEncodingIsNeverGuessed() {
    byte[] latin = "ID,MODEL,PRICE,SOLD\n1,Citroën,,".getBytes(ISO_8859_1);

    assertThat(read(latin, "--nls-characterset=WE8MSWIN1252"))
        .containsExactly("1,Citroën,NULL,NULL");
    assertThatThrownBy(() -> read(latin)).hasMessageContainingAll("line 2", "--nls-characterset");
  }

  @Test
  void aLineOfSeparatorsIsAmbiguousWithoutAKey() {
    columns = TrailBuilder.CAR.subList(1, 3);

    assertThatThrownBy(() -> read("MODEL,PRICE\n,\n")).hasMessageContaining("--empty-rows");
    assertThat(read("MODEL,PRICE\n,\n", "--empty-rows=keep")).containsExactly("NULL,NULL");
    assertThat(read("MODEL,PRICE\n,\n", "--empty-rows=skip")).isEmpty();
  }

  private TableDefinition table() {
    return TableDefinition.of(new QualifiedName("", "S", "T"), columns);
  }

  private List<String> read(String text, String... options) {
    return read(text.getBytes(UTF_8), options);
  }

  private List<String> read(byte[] bytes, String... options) {
    CsvExtract extract =
        new CsvExtract(
            List.of(Events.write(folder.resolve("t.csv"), bytes)),
            table(),
            CommandLine.populateCommand(new CsvOptions(), options));
    try (Stream<Extract.Row> rows = Cursor.stream(extract.rows())) {
      return rows.map(row -> Events.spelt(row.cells())).toList();
    }
  }
}
