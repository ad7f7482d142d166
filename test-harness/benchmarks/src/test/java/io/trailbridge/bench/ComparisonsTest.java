package io.trailbridge.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;

class ComparisonsTest {
  @AutoClose final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  @TempDir Path folder;

  @Test
  void encodersGiveEqualMessages() throws IOException {
    for (RowShape shape : RowShape.values()) {
      assertEqualRows(shape, Entrant.ENCODE, Entrant.JSON_TO_PROTO);
    }
  }

  @Test
  void everyWayIntoBigQueryGivesEqualRows() throws IOException {
    assertEqualRows(
        RowShape.TYPICAL,
        Entrant.AUDIT,
        Entrant.JSON_WRITER,
        Entrant.INSERT_ALL,
        Entrant.STAGE,
        Entrant.GENERIC_AVRO);
  }

  @Test
  void unequalOutputsAreRefused() {
    assertThatThrownBy(() -> assertEqualRows(RowShape.NARROW, Entrant.ENCODE, Entrant.GENERIC_AVRO))
        .hasMessageContaining("are not equal");
  }

  @Test
  void reportsShowAMissedTargetOnEitherSide() throws Exception {
    List<Result> results =
        List.of(
            new Result(Comparison.ENCODE_VS_FLOOR, RowShape.WIDE, 400, 100),
            new Result(Comparison.AUDIT_VS_JSON_WRITER, RowShape.NARROW, 100, 900));
    StringWriter out = new StringWriter();
    Report.JSONL.print(results, new PrintWriter(out));

    assertThat(out.toString().lines())
        .containsExactly(
            """
            {"comparison":"encode-vs-floor","shape":"wide","ratio":4.0,"handler":400,"baseline":100,"unit":"ns/row","target":3.0,"met":false}\
            """,
            """
            {"comparison":"audit-vs-json-writer","shape":"narrow","ratio":9.0,"handler":100,"baseline":900,"unit":"ns/row","target":8.0,"met":true}\
            """);
    InputSource chart = new InputSource(new StringReader(Chart.of(results)));
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(chart)
                .getDocumentElement()
                .getTextContent())
        .contains("9.0×");
  }

  @Test
  void theCommandLineFindsTheCommand() {
    StringWriter out = new StringWriter();

    assertThat(Main.run(new PrintWriter(out), new PrintWriter(out), "bench", "--shape", "round"))
        .isEqualTo(2);
    assertThat(out.toString()).contains("NARROW", "trailbridge bench --help");
  }

  private void assertEqualRows(RowShape shape, Entrant... rivals) throws IOException {
    new Readback(bigQuery, Site.of(bigQuery, folder), shape).requireEqual(List.of(rivals));
  }
}
