package io.trailbridge.replay.deploy;

import static io.trailbridge.replay.deploy.Deployment.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows docs/migrating-from-oracle.md, taking its edits and statements from the page itself. */
class MigrationTest extends OnLocalBigQuery {
  private static final Path SAMPLES = ROOT.resolve("../shared/samples/oracle-config");
  private static final String ORDERS =
      """
      CREATE TABLE shop.orders (id NUMBER(9) PRIMARY KEY, item VARCHAR2(20));
      INSERT INTO shop.orders VALUES (7, 'new');
      """;

  @Test
  void anAuditTableContinues() {
    bigQuery.execute(
        """
        CREATE SCHEMA `my-project`.SHOP;
        CREATE TABLE `my-project`.SHOP.ORDERS (ID NUMERIC NOT NULL, ITEM STRING, optype STRING, position STRING, timestamp STRING);
        INSERT INTO `my-project`.SHOP.ORDERS VALUES (1, 'old', 'I', '00000000000000000001', '2020-01-01 00:00:00.000000');
        """);

    audit.with("enableAlter", "false").replay(ORDERS + "TRUNCATE TABLE shop.orders;");

    assertThat(
            audit.rows(
                "SELECT optype, ID, ITEM, _sequence IS NULL FROM SHOP.ORDERS ORDER BY position,"
                    + " _sequence"))
        .containsExactly("I 1 old true", "I 7 new false", "T null null false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"page", "message"})
  void anAppendedTableBecomesAMirrorAfterTheCleanUp(String source) throws IOException {
    bigQuery.execute(
        """
        CREATE SCHEMA `my-project`.SHOP;
        CREATE TABLE `my-project`.SHOP.ORDERS (ID NUMERIC NOT NULL, ITEM STRING, position STRING, deleted BOOL);
        INSERT INTO `my-project`.SHOP.ORDERS VALUES
          (1, 'first', '01', FALSE), (1, 'second', '02', FALSE), (1, 'second', '02', FALSE),
          (2, 'gone', '03', FALSE), (2, 'gone', '04', TRUE),
          (3, 'before', '05', TRUE), (3, 'kept its key', '05', FALSE);
        """);
    String stop = catchThrowable(() -> mirror.replay(ORDERS)).getMessage();
    assertThat(stop).contains("duplicate-keys");

    bigQuery.execute(
        source.equals("page")
            ? blocks("sql").getFirst().replace("SHOP.", "`my-project`.SHOP.")
            : stop.substring(stop.indexOf("CREATE TABLE"), stop.lastIndexOf(';')));
    mirror.replay(ORDERS);

    assertThat(mirror.rows("SELECT ID, ITEM FROM SHOP.ORDERS ORDER BY ID"))
        .containsExactly("1 second", "3 kept its key", "7 new");
  }

  @Test
  void aRowMarkedDeletedNeverComesToLookAlive() {
    bigQuery.execute(
        """
        CREATE SCHEMA `my-project`.SHOP;
        CREATE TABLE `my-project`.SHOP.ORDERS (ID NUMERIC, ITEM STRING, deleted BOOL);
        INSERT INTO `my-project`.SHOP.ORDERS VALUES (2, 'gone', TRUE);
        """);

    assertThatThrownBy(() -> mirror.replay(ORDERS)).hasMessageContaining("rows marked deleted");
    mirror.with("includeDeletedColumn", "true").replay(ORDERS);

    assertThat(mirror.rows("SELECT ID, deleted FROM SHOP.ORDERS ORDER BY ID"))
        .containsExactly("2 true", "7 false");
  }

  @Test
  void theCleanUpKeepsRowsWhoseSourceHasAColumnCalledDeleted() {
    bigQuery.execute(
        """
        CREATE SCHEMA `my-project`.SHOP;
        CREATE TABLE `my-project`.SHOP.FLAGS (ID INT64, DELETED BOOL);
        INSERT INTO `my-project`.SHOP.FLAGS VALUES (1, TRUE), (1, TRUE);
        """);
    String stop =
        catchThrowable(() ->
                mirror.replay(
                    "CREATE TABLE shop.flags (id NUMBER(9) PRIMARY KEY, deleted BOOLEAN); INSERT"
                        + " INTO shop.flags VALUES (2, FALSE)"))
            .getMessage();

    bigQuery.execute(stop.substring(stop.indexOf("CREATE TABLE"), stop.lastIndexOf(';')));

    assertThat(mirror.rows("SELECT * FROM SHOP.FLAGS")).containsExactly("1 true");
  }

  @ParameterizedTest
  @CsvSource({"legacy-operator, SHOP", "legacy-oracle-guide, oggbd"})
  void aStreamingFileWorksAfterItsTwoEdits(String sample, String dataset) throws IOException {
    edited(sample, blocks("properties").getFirst().replace("NAME", "bigquery")).replay(ORDERS);

    assertThat(mirror.rows("SELECT optype, ID FROM `example-project`." + dataset + ".ORDERS"))
        .containsExactly("I 7");
  }

  @Test
  void aStageAndMergeFileWorksAfterItsEdits() throws IOException {
    Replay replay = edited("stage-merge", blocks("properties").getLast()).replay();
    String source =
        "CREATE TABLE demo.src_city (id NUMBER(9) PRIMARY KEY); INSERT INTO demo.src_city VALUES"
            + " (7);";
    // A script's tables are in no container.
    Path params =
        Files.writeString(
            folder.resolve("load.prm"),
            Files.readString(SAMPLES.resolve("stage-merge.prm")).replace("ORADB_PDB.", ""));

    replay.parameters(Parameters.read(params), _ -> {}).run(SqlScript.of(source));

    assertThat(mirror.rows("SELECT ID FROM `example-project-123456`.CITY.SRC_CITY"))
        .containsExactly("7");
  }

  private Deployment edited(String sample, String lines) throws IOException {
    assumeTrue(Files.isDirectory(SAMPLES), "Oracle's sample files are not at " + SAMPLES);
    String text =
        Files.readString(SAMPLES.resolve(sample + ".properties")).replace("gg.target=bq", "")
            + "\n"
            + lines;
    return new Deployment(
        HandlerProperties.read(Files.writeString(folder.resolve("edited.properties"), text)),
        bigQuery,
        folder);
  }

  private static List<String> blocks(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(ROOT.resolve("docs/migrating-from-oracle.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
