package io.trailbridge.replay.replicat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandlerPropertiesTest {
  private static final String LOOPBACK = "http://127.0.0.1:1";

  @TempDir Path directory;

  @Test
  void aLocalRunKeepsNoAddressOrProxyOfTheFile() {
    HandlerProperties properties = HandlerProperties.minimal();
    for (String key :
        List.of(
            "gg.handler.bq.URL",
            "gg.handler.bq.writeurl",
            "gg.handler.bq.tokenUrl",
            "gg.handler.bq.impersonationUrl",
            "gg.handler.bq.proxyServer",
            "gg.handler.bq.prometheusHost",
            "gg.eventhandler.gcs.url",
            "gg.eventhandler.bq.proxyServer",
            "gg.handler.bq.Credentials")) {
      properties = properties.with(key, "outside.invalid");
    }

    HandlerProperties local = properties.forReplicat("test").local(LOOPBACK, LOOPBACK, directory);

    assertThat(local.toProperties()).doesNotContainValue("outside.invalid");
    assertThat(local.settings().pipeline().journalDirectory()).startsWithRaw(directory);
  }

  @Test
  void aLocalRunKeepsTheProjectAndPipelineOfTheFile() {
    HandlerProperties local =
        HandlerProperties.minimal()
            .with("gg.eventhandler.bq.projectId", "mine")
            .withSetting("pipeline", "own")
            .forReplicat("other")
            .local(LOOPBACK, LOOPBACK, directory);

    assertThat(local.setting("projectId")).isEmpty();
    assertThat(local.setting("pipeline")).contains("own");
  }

  @ParameterizedTest
  @CsvSource({
    "'gg.handlerlist=big\n"
        + "gg.handler.big.type=bigquery', gg.handler.big.type=io.trailbridge.BigQueryHandler",
    "'\uFEFFgg.handlerlist = big \r\n', gg.handler.big.type=io.trailbridge.BigQueryHandler",
    "gg.target=bq, gg.handlerlist=bq"
  })
  void namesTheEditThatAnOracleFileNeeds(String text, String edit) throws IOException {
    Path file = Files.writeString(directory.resolve("old.properties"), text);

    assertThatThrownBy(() -> HandlerProperties.read(file).settings())
        .hasMessageContainingAll("old.properties", edit);
  }
}
