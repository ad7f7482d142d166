package io.trailbridge.replay.input;

import static io.trailbridge.replay.input.Events.sample;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.params.Parameters;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The readers against files that others wrote. */
class PublicSamplesTest {
  private static final JsonMapper JSON = new JsonMapper();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  @Test
  void oraclesTrail() throws IOException {
    List<RowChange> changes = Events.changes(Events.open(sample("trail")));
    List<JsonNode> expected = lines("trail/expected.jsonl");

    assertThat(changes).hasSameSizeAs(expected).hasSize(16);
    for (int i = 0; i < changes.size(); i++) {
      RowChange change = changes.get(i);
      assertMatches(change, expected.get(i));
      assertThat(change.position().toString()).isEqualTo(expected.get(i).get("pos").asString());
      assertThat(change.last())
          .isEqualTo(expected.get(i).get("trans_ind").asString().matches("end|whole"));
      assertThat(JSON.<JsonNode>valueToTree(change.tokens()))
          .isEqualTo(expected.get(i).get("tokens"));
      assertThat(JSON.<JsonNode>valueToTree(keys(change.table())))
          .isEqualTo(expected.get(i).get("primary_keys"));
    }
  }

  @Test
  void oraclesJsonAgreesWithItsTrail() {
    Map<TrailPosition, RowChange> trail =
        Events.changes(Events.open(sample("trail"))).stream()
            .collect(Collectors.toMap(RowChange::position, change -> change));

    assertThat(Events.changes(Events.open(sample("json/op-sample-trail-pretty.json"))))
        .hasSize(3)
        .allSatisfy(change ->
            assertThat(Events.spelt(change.asLast()))
                .isEqualTo(Events.spelt(trail.get(change.position()).asLast())));
  }

  /** Logdump shows no framing or metadata, so each record is put into a file of our making. */
  @ParameterizedTest
  @ValueSource(strings = {"mysql-a", "mysql-b", "postgresql"})
  void recordsListedByLogdump(String name, @TempDir Path folder) throws IOException {
    for (JsonNode vector : lines("trail-records/" + name + ".vectors.jsonl")) {
      List<ColumnDefinition> columns =
          vector
              .get("columns")
              .valueStream()
              .map(column ->
                  new ColumnDefinition(
                      column.get("name").asString(), column.get("type").asInt(), 0, 0, 0, 0, false))
              .toList();
      byte[] header = HexFormat.of().parseHex(vector.get("header_hex").asString());
      header[28] = TrailBuilder.WHOLE;
      header[34] = 1;
      byte[] file =
          new TrailBuilder(ByteOrder.LITTLE_ENDIAN, 0)
              .table(vector.at("/expected/table").asString(), columns)
              .raw(header, HexFormat.of().parseHex(vector.get("data_hex").asString()), new byte[0])
              .bytes();

      assertMatches(
          Events.changes(Events.open(Events.write(folder.resolve("tr000000000"), file))).getFirst(),
          vector.get("expected"));
    }
  }

  @Test
  void capturedJson() {
    assertThat(Events.spelt(Events.open(sample("json/op-consumer-captures.jsonl"))))
        .containsExactly(
            "I HDC_ODS.TEST_OGG 1,fffff",
            "I HDC_ODS.TEST_OGG 2,fffff;",
            "I GGS.TEST 7,test7;",
            "I MYAPP1.T1 6,Teste 6;");
    assertThat(Events.spelt(Events.open(sample("json/row-mysql-pretty.json"))))
        .containsExactly(
            "I TEST.WMS_TEST 16,a,b,c,d,1;",
            "U TEST.WMS_TEST > 16,a,b,c,d,2;",
            "D TEST.WMS_TEST 16,a,b,c,d,2;");
    RowChange connect =
        Events.changes(Events.open(sample("json/op-kafka-connect-pretty.json"))).getFirst();
    assertThat(Events.spelt(connect.after()))
        .isEqualTo("21,00000000X,NULL,test9@example.com,000000000,test9,NULL,NULL,1,NULL");
    assertThat(keys(connect.table())).containsExactly("ID");
    assertThat(connect.commit().csn()).isEqualTo("791065");
  }

  @Test
  void defgenFiles() throws IOException {
    Definitions scott = Definitions.read(sample("defgen/oracle-scott-v5.def"));
    assertThat((long) scott.tables().size())
        .isEqualTo(
            Files.readAllLines(sample("defgen/oracle-scott-v5.def"), ISO_8859_1).stream()
                .filter("End of definition"::equals)
                .count());
    assertThat(scott.find(new QualifiedName("", "SCOTT", "BONUS")).orElseThrow().pseudoKey())
        .isTrue();
    assertThat(scott.find(new QualifiedName("", "SCOTT", "EMP")).orElseThrow().columns())
        .contains(
            new ColumnDefinition("EMPNO", 134, 3, 2, 8, 0, true),
            new ColumnDefinition("SAL", 134, 3, 2, 9, 2, false));
    assertThat(Definitions.read(sample("defgen/oracle-hr-v2.def")).tables().getFirst().columns())
        .endsWith(new ColumnDefinition("REGION_ID", 64, 2, 0, 50, 0, false));
    assertThat(Definitions.read(sample("defgen/mysql-v7.def")).tables())
        .hasSize(3)
        .first()
        .extracting(table -> table.columns().get(1))
        .isEqualTo(new ColumnDefinition("USERNAME", 64, 0, 253, 1020, 0, false));
  }

  @Test
  void parameterFile() {
    Parameters parameters = Parameters.read(sample("oracle-config/stage-merge.prm"));

    assertThat(parameters.replicatName()).contains("InitLoad");
    assertThat(
            parameters.targetsOf(
                TableDefinition.of(
                    new QualifiedName("ORADB_PDB", "DEMO", "SRC_CITY"), TrailBuilder.CAR)))
        .extracting(TableDefinition::name)
        .containsExactly(new QualifiedName("example-project-123456", "CITY", "SRC_CITY"));
  }

  private static void assertMatches(RowChange change, JsonNode expected) {
    assertThat(change.table().name().toString()).isEqualTo(expected.get("table").asString());
    assertThat(change.kind().name()).startsWith(expected.get("op_type").asString());
    assertThat(TIME.format(change.commit().time())).isEqualTo(expected.get("op_ts").asString());
    assertThat(image(change.table(), change.before())).isEqualTo(expected.get("before"));
    assertThat(image(change.table(), change.after())).isEqualTo(expected.get("after"));
  }

  private static JsonNode image(TableDefinition table, List<Cell> cells) {
    ObjectNode image = JSON.createObjectNode();
    for (int i = 0; i < cells.size(); i++) {
      if (cells.get(i) != Cell.Empty.ABSENT) {
        image.put(table.columns().get(i).name(), Events.spelt(cells.get(i)));
      }
    }
    return cells.isEmpty() ? JSON.nullNode() : image;
  }

  private static List<String> keys(TableDefinition table) {
    return table.columns().stream()
        .filter(ColumnDefinition::key)
        .map(ColumnDefinition::name)
        .toList();
  }

  private static List<JsonNode> lines(String name) throws IOException {
    return Files.readAllLines(sample(name)).stream().map(JSON::readTree).toList();
  }
}
