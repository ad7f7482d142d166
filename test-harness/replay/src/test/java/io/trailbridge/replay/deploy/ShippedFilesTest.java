package io.trailbridge.replay.deploy;

import static io.trailbridge.replay.deploy.Deployment.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Replays through every pair of files in properties/ and replicat/. */
class ShippedFilesTest extends OnLocalBigQuery {
  private static final String LOADED =
      """
      CREATE TABLE car_store.parts (id NUMBER(9) PRIMARY KEY, name VARCHAR2(20));
      INSERT INTO car_store.parts VALUES (1, 'tyre'), (2, 'lamp');
      COMMIT;
      """;
  private static final String CHANGED =
      LOADED
          + """
          TRUNCATE TABLE car_store.parts;
          INSERT INTO car_store.parts VALUES (3, 'wiper');
          ALTER TABLE car_store.parts RENAME COLUMN name TO label;
          INSERT INTO car_store.parts VALUES (4, 'belt');
          """;

  @Test
  void everyPropertiesFileIsReplayedHere() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("properties"))) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .containsExactlyInAnyOrder(
              "audit-log.properties", "stage-and-merge.properties", "initial-load.properties");
    }
  }

  @Test
  void anInitialLoadAndThenAMirrorAndAnAuditLogShareAProject() {
    replay("initial-load", LOADED);
    assertThat(mirror.rows("SELECT * FROM CAR_STORE.PARTS ORDER BY ID"))
        .containsExactly("1 tyre", "2 lamp");

    replay("stage-and-merge", CHANGED);
    replay("audit-log", CHANGED);

    assertThat(mirror.rows("SELECT ID, LABEL FROM CAR_STORE.PARTS ORDER BY ID"))
        .containsExactly("3 wiper", "4 belt");
    assertThat(mirror.rows("SELECT optype FROM CAR_STORE_AUDIT.PARTS ORDER BY _sequence"))
        .containsExactly("I", "I", "T", "I", "I");
  }

  @Test
  void theRestBodiesHoldWorkingFiles() throws IOException {
    replay(extract("properties.json", "lines"), extract("replicat.json", "config"), CHANGED);

    assertThat(mirror.rows("SELECT ID, LABEL FROM CAR_STORE.PARTS ORDER BY ID"))
        .containsExactly("3 wiper", "4 belt");
  }

  private Path extract(String body, String field) throws IOException {
    JsonNode lines = JsonMapper.shared().readTree(ROOT.resolve("replicat/rest/" + body)).get(field);
    return Files.write(folder.resolve(field), lines.valueStream().map(JsonNode::asString).toList());
  }

  private void replay(String pair, String script) {
    replay(
        ROOT.resolve("properties/" + pair + ".properties"),
        ROOT.resolve("replicat/" + pair + ".prm"),
        script);
  }

  private void replay(Path properties, Path params, String script) {
    Parameters parameters = Parameters.read(params);
    Replay.local(
            HandlerProperties.read(properties).forReplicat(parameters.replicatName().orElseThrow()),
            bigQuery,
            folder)
        .parameters(parameters, _ -> {})
        .run(SqlScript.of(script));
  }
}
