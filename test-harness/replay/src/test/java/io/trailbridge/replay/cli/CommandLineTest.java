package io.trailbridge.replay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  private static final String PROPERTIES = "../../properties/stage-and-merge.properties";

  @TempDir Path directory;

  private record Run(int status, String out, String err) {}

  @Test
  void replaysAndThenPrintsRowsInEachFormat() throws IOException {
    Run replay =
        replay(
            """
            CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, note VARCHAR2(20));
            INSERT INTO s.t VALUES (-1, '=1+1'), (2, NULL), (30, 'é,"' || CHR(27));
            """);

    assertThat(replay.status()).isZero();
    assertThat(replay.out()).isEmpty();
    assertThat(replay.err()).startsWith("Delivered 3 operations in 1 source transaction, in ");
    assertThat(query("table"))
        .isEqualTo("ID  NOTE\n--  -------\n-1  =1+1\n 2  NULL\n30  é,\"\\x1b\n");
    assertThat(query("csv")).isEqualTo("ID,NOTE\n-1,'=1+1\n2,\n30,\"é,\"\"\u001b\"\n");
    assertThat(query("jsonl"))
        .isEqualTo(
            """
            {"ID":"-1","NOTE":"=1+1"}
            {"ID":"2","NOTE":null}
            {"ID":"30","NOTE":"é,\\"\\u001B"}
            """);
  }

  @Test
  void aFaultIsOneMessageWithoutAStackTrace() throws IOException {
    Run misspelt = replay("COMMIT", "--set", "gg.handler.bq.auditLogMod=true");
    Run missing = run("replay", "--properties", PROPERTIES, "--local", local(), "absent.json");
    Run unknownFolder = run("query", "--local", directory.resolve("other").toString(), "SELECT 1");

    assertThat(misspelt.err()).contains("auditLogMod", "auditLogMode");
    assertThat(missing.err()).isEqualToIgnoringNewLines("trailbridge: absent.json: no such file");
    assertThat(unknownFolder.err()).contains("nothing has been replayed");
    assertThat(List.of(misspelt, missing, unknownFolder))
        .allSatisfy(run -> {
          assertThat(run.status()).isEqualTo(1);
          assertThat(run.err()).doesNotContain("Exception", "\tat ");
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --live                  | not both
          --group-ops 0           | at least 1
          --images some           | COMPRESSED
          --set auditLogMode=true | gg.handler.bq.auditLogMode
          --chaso 1               | --chaos
          """)
  void aWrongCallSaysWhatIsWrong(String options, String message) throws IOException {
    Run run = replay("COMMIT", options.split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message, "trailbridge replay --help");
  }

  @Test
  void helpAndCompletionCoverTheCommands() {
    assertThat(run("replay", "--help").out()).contains("--chaos", "Examples:");
    assertThat(run("completion").out()).contains("complete -F", "--group-ops");
    assertThat(run().status()).isEqualTo(2);
  }

  private Run replay(String script, String... options) throws IOException {
    Path file = Files.writeString(directory.resolve("changes.sql"), script);
    return run(
        Stream.concat(
                Stream.of(
                    "replay", "--properties", PROPERTIES, "--local", local(), file.toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  private String query(String format) {
    return run("query", "--local", local(), "--format", format, "SELECT * FROM S.T ORDER BY ID")
        .out();
  }

  private String local() {
    return directory.resolve("local").toString();
  }

  private static Run run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Run(status, out.toString(), err.toString());
  }
}
