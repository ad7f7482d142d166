package io.trailbridge.replay.params;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.Events;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailBuilder;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
  private static final TableDefinition CAR =
      TableDefinition.of(new QualifiedName("PDB", "SHOP", "CAR"), TrailBuilder.CAR);
  private static final TableDefinition LOG = CAR.withName(new QualifiedName("PDB", "SHOP", "LOG"));

  @TempDir Path folder;
  private final List<String> notices = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MAP *.*, TARGET *.*;                                     | SHOP.CAR
          MAP *.*.*, TARGET *.*.*;                                 | PDB.SHOP.CAR
          map shop.car target Dwh.Cars;                            | Dwh.Cars
          MAP pdb.SHOP.C?R, TARGET `my-project`.`dwh`.*;           | my-project.dwh.CAR
          MAP "SHOP"."C*", TARGET "my data".ODS_*;                 | my data.ODS_CAR
          MAP "shop".CAR, TARGET a.b;                              | ''
          MAP OTHER.SHOP.CAR, TARGET a.b;                          | ''
          SOURCECATALOG other; MAP SHOP.*, TARGET a.*;             | ''
          MAP SHOP.*, TARGET a.*; MAPEXCLUDE SHOP.CA*              | ''
          MAPEXCLUDE SHOP.*; MAP SHOP.CAR, TARGET a.*;             | a.CAR
          MAP SHOP.*, TARGET a.*; MAP SHOP.CAR, TARGET b.*;        | a.CAR b.CAR
          MAP SHOP.*, TARGET a.*; MAP SHOP.CAR, TARGET a.CAR;      | a.CAR
          MAP SHOP.CAR, TARGET a.*, COLMAP(USEDEFAULTS), THREAD(1); | a.CAR
          """)
  void mapsNames(String text, String targets) {
    assertThat(
            read(text).targetsOf(CAR).stream()
                .map(table -> table.name().toString())
                .collect(joining(" ")))
        .isEqualTo(targets);
  }

  @Test
  void readsAFileAsPeopleWriteIt() throws IOException {
    Path defs =
        Events.write(Files.createDirectory(folder.resolve("dirdef")).resolve("shop.def"), "");
    Events.write(
        folder.resolve("maps.inc"),
        """
        MAP shop.*, TARGET *.*;
        MAP shop.car, -- the cars
         TARGET *.*,
         KEYCOLS (model,
         "SOLD");
        """);
    Parameters parameters =
        read(
            """
            \uFEFF-- don't edit
              COMMENT nor this, it's a comment
            replicat Rbq
            TARGETDB LIBFILE libggjava.so SET property=dirprm/rbq.props
            REPORTCOUNT EVERY 1 MINUTES, RATE
            REPERROR (DEFAULT,
               ABEND)
            GroupTransOps &  -- goes on
              500
            SOURCEDEFS .\\dirdef\\shop.def OVERRIDE
            OBEY ./dirprm/maps.inc
            """
                .replace("\n", "\r\n"));

    assertThat(parameters.replicatName()).contains("Rbq");
    assertThat(parameters.groupTransOps()).hasValue(500);
    assertThat(parameters.sourceDefs()).contains(defs);
    assertThat(parameters.targetsOf(CAR))
        .singleElement()
        .satisfies(table ->
            assertThat(table.columns())
                .extracting(ColumnDefinition::key)
                .containsExactly(false, true, false, true));
  }

  @Test
  void keycolsGivesAKeylessTableAKey() {
    TableDefinition keyless = TableDefinition.of(CAR.name(), TrailBuilder.CAR.subList(1, 3));

    assertThat(keyless.pseudoKey()).isTrue();
    assertThat(
            read("MAP *.*, TARGET *.*, KEYCOLS(MODEL, PRICE);")
                .targetsOf(keyless)
                .getFirst()
                .pseudoKey())
        .isFalse();
    assertThatThrownBy(() -> read("MAP *.*, TARGET *.*, KEYCOLS(ID);").targetsOf(keyless))
        .hasMessageContaining("line 1: KEYCOLS names ID");
  }

  @Test
  void theLastSurvivingChangeEndsTheTransaction() {
    assertThat(
            apply(
                "MAP SHOP.CAR, TARGET a.*; MAP SHOP.CAR, TARGET b.*;",
                change(CAR, Kind.INSERT),
                change(CAR, Kind.TRUNCATE),
                change(LOG, Kind.INSERT).asLast(),
                change(LOG, Kind.INSERT).asLast(),
                change(CAR, Kind.DELETE),
                new TrailEvent.Rollback(),
                change(LOG, Kind.INSERT).asLast()))
        .containsExactly(
            "I a.CAR 1,_", "I b.CAR 1,_;", "D a.CAR 0,old", "D b.CAR 0,old", "ROLLBACK");
    assertThat(notices).singleElement().asString().contains("No MAP covers PDB.SHOP.LOG");
  }

  @Test
  void switchesHoldForTheMapsAfterThem() {
    assertThat(
            apply(
                """
                MAP SHOP.LOG, TARGET a.*;
                GETTRUNCATES
                IGNOREINSERTS
                INSERTALLRECORDS
                MAP SHOP.CAR, TARGET a.*;
                """,
                change(LOG, Kind.TRUNCATE),
                change(LOG, Kind.DELETE),
                change(CAR, Kind.INSERT),
                change(CAR, Kind.UPDATE),
                change(CAR, Kind.DELETE),
                change(CAR, Kind.TRUNCATE).asLast()))
        .containsExactly("D a.LOG 0,old", "I a.CAR 1,old", "I a.CAR 0,old", "T a.CAR;");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          REPORT                                       | ''
          DDL                                          | DDL a.CAR
          DDL INCLUDE ALL                              | DDL a.CAR DDL PDB.SHOP.LOG
          DDL INCLUDE ALL, EXCLUDE OBJNAME SHOP.C*     | DDL PDB.SHOP.LOG
          DDL INCLUDE ALL EXCLUDE OPTYPE drop          | DDL a.CAR
          DDL INCLUDE MAPPED OBJTYPE 'TABLE'           | DDL a.CAR
          """)
  void ddlIsDeliveredOnlyWhenAskedFor(String directive, String delivered) {
    assertThat(
            String.join(
                " ",
                apply(
                    directive + "\nMAP SHOP.CAR, TARGET a.*;",
                    new TrailEvent.Ddl(CAR.name(), "ALTER TABLE car ADD x INT"),
                    new TrailEvent.Ddl(LOG.name(), "DROP TABLE log"))))
        .isEqualTo(delivered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MAP a.b, TARGET a.b, FILTER (ID > 5);                | FILTER changes the data
          MAP a.b, TARGET a.b, where (NAME = 'x;y');           | WHERE changes the data
          MAP a.b, TARGET a.b, COLMAP (USEDEFAULTS, X = 1);    | COLMAP changes the data
          MAP a.b, TARGET a.b, SQLEXEC (ID x);                 | SQLEXEC is misspelt or is not simulated
          GETTRUNCATE                                          | GETTRUNCATE is misspelt
          MAP a.b, TARGET a.b                                  | a semicolon
          MAP a.b, TARGET a.b MAP c.d, TARGET c.d;             | lacks its semicolon
          MAP a.b;                                             | no TARGET
          MAP "a.b, TARGET a.b;                                | quotation mark
          GROUPTRANSOPS 1,000                                  | expected the end of the line
          GROUPTRANSOPS 0                                      | above 0
          OBEY r.prm                                           | included twice
          """)
  void faultsNameTheirLine(String text, String cause) {
    assertThatThrownBy(() -> read("REPLICAT r\n" + text))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("r.prm, line 2: ", cause);
  }

  private static RowChange change(TableDefinition table, Kind kind) {
    List<Cell> before =
        kind == Kind.UPDATE || kind == Kind.DELETE
            ? List.of(new Cell.Text("0"), new Cell.Text("old"))
            : List.of();
    List<Cell> after =
        kind == Kind.UPDATE || kind == Kind.INSERT
            ? List.of(new Cell.Text("1"), Cell.Empty.ABSENT)
            : List.of();
    return new RowChange(
        table,
        kind,
        new TrailPosition(0, 1),
        new TrailEvent.Commit(Instant.EPOCH, null, null),
        false,
        before,
        after,
        Map.of());
  }

  private List<String> apply(String text, TrailEvent... events) {
    return Events.spelt(read(text).apply(new Listed(List.of(events)), notices::add));
  }

  private record Listed(List<TrailEvent> list) implements Input {
    @Override
    public Stream<TrailEvent> events() {
      return list.stream();
    }
  }

  private Parameters read(String text) {
    return Parameters.read(Events.write(folder.resolve("r.prm"), text));
  }
}
