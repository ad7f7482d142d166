package io.trailbridge.replay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.replay.input.Events;
import io.trailbridge.replay.input.TrailBuilder;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectCommandTest {
  @TempDir Path folder;

  @Test
  void summarizesATrail() {
    assertThat(inspect(trail().toString()))
        .containsPattern("SHOP.CAR +ID +4 +1 +5 +1 +0")
        .containsPattern("SHOP.VAN +ID +4 +1 +0 +0 +1")
        .containsPattern("Operations: +9\\RTransactions: +7")
        .contains("2026-01-01T00:00:00Z to 2026-01-01T00:00:00Z");
  }

  @Test
  void aTrailReadsBackFromItsJson() {
    assertThat(readBack(trail())).isEqualTo(Events.of(Events.open(trail())));
  }

  @Test
  void aScriptReadsBackWithItsDdlAndWithoutItsRollbacks() {
    Path script =
        Events.write(
            folder.resolve("changes.sql"),
            """
            CREATE TABLE shop.t (id NUMBER PRIMARY KEY, photo RAW(4), at_time TIMESTAMP WITH TIME ZONE, f BINARY_DOUBLE);
            INSERT INTO shop.t VALUES (1, X'00FF', TIMESTAMP '2026-01-31 13:05:00 +02:00', 1e300);
            COMMIT;
            INSERT INTO shop.t (id) VALUES (666);
            ROLLBACK;
            ALTER TABLE shop.t ADD note VARCHAR2(9);
            UPDATE shop.t SET id = 2, note = '"Côte"';
            """);
    List<TrailEvent> committed =
        Events.of(Events.open(script)).stream()
            .filter(event ->
                event instanceof TrailEvent.Ddl
                    || (event instanceof RowChange change && change.last()))
            .toList();

    assertThat(readBack(script)).hasSize(4).isEqualTo(committed);
  }

  private Path trail() {
    return Events.write(
        folder.resolve("tr000000000"), TrailBuilder.everyKind(ByteOrder.BIG_ENDIAN));
  }

  private List<TrailEvent> readBack(Path input) {
    return Events.of(
        Events.open(
            Events.write(folder.resolve("out.json"), inspect("--format=jsonl", input.toString()))));
  }

  private static String inspect(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new PrintWriter(out),
            new PrintWriter(err),
            Stream.concat(Stream.of("inspect"), Stream.of(arguments)).toArray(String[]::new));
    assertThat(status).as(err.toString()).isZero();
    return out.toString();
  }
}
