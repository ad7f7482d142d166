package io.trailbridge.replay.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example in docs/testing.md. */
class TrailbridgeExtensionTest {
  @RegisterExtension
  final TrailbridgeExtension trailbridge =
      TrailbridgeExtension.of(Path.of("../../properties/stage-and-merge.properties"))
          .withParameters(Path.of("../../replicat/stage-and-merge.prm"));

  @Test
  void aShippedOrderKeepsItsPart() {
    trailbridge.replaySql(
        """
        CREATE TABLE car_store.orders (id NUMBER(9) PRIMARY KEY, part VARCHAR2(20), status VARCHAR2(9));
        INSERT INTO car_store.orders VALUES (1, 'Headlamp', 'open');
        """);
    trailbridge.replaySql("UPDATE car_store.orders SET status = 'shipped'");

    assertThat(trailbridge.rows("SELECT PART, STATUS FROM CAR_STORE.ORDERS"))
        .containsExactly(List.of("Headlamp", "shipped"));
  }
}
