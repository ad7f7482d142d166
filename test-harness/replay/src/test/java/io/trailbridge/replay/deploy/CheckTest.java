package io.trailbridge.replay.deploy;

import static io.trailbridge.replay.deploy.Deployment.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.replay.deploy.Deployment.Output;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest extends OnLocalBigQuery {
  private static final String OPTION = "trailbridge.table.CAR_STORE.ORDERS.";
  private static final String DELETE = "COMMIT; DELETE FROM car_store.orders;";
  private static final String ORDERS =
      """
      CREATE TABLE car_store.orders (order_id NUMBER(9) PRIMARY KEY, part VARCHAR2(40));
      INSERT INTO car_store.orders VALUES (1, 'tyre');
      """;

  @Test
  void describesEachTableAndChangesNothing() {
    Output output =
        check(
            mirror
                .with("bucket", "staging")
                .with(OPTION + "type.AMOUNT", "STRING")
                .with(OPTION + "type.AMOUNTS", "STRING"));

    assertThat(output.status()).as(output.toString()).isZero();
    assertThat(output.out())
        .contains(
            "CAR_STORE.ORDERS -> my-project.CAR_STORE.ORDERS (new); key ORDER_ID; not partitioned;"
                + " clustered by ORDER_ID",
            "type.AMOUNTS matches nothing",
            "No problems.")
        .containsPattern("AMOUNT +AMOUNT +STRING")
        .containsPattern("JOINED +JOINED +DATETIME");
    assertThat(bigQuery.tables()).isEmpty();
    assertThat(folder.resolve("journal")).doesNotExist();
  }

  @Test
  void passesAPipelineThatHasRunAndLeavesItAbleToRunAgain() {
    Deployment staged = mirror.with("bucket", "staging");
    staged.replay(ORDERS);

    Output output = check(staged);

    assertThat(output.out())
        .contains(
            "agrees with my-project.trailbridge.RBQ_state",
            "The bucket staging can be written",
            "No problems.")
        .containsPattern("AMOUNT +NUMERIC +to be added");
    staged.replay(ORDERS + DELETE);
    assertThat(mirror.rows("SELECT * FROM CAR_STORE.ORDERS")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          enableAlter  | false | lacks CUSTOMER_ID
          createTable  | false | createTable is false
          auditLogMode | true  | mode-changed
          pipeline     | OTHER | second-writer
          location     | EU    | mirrors must be where their state is
          trailbridge.table.*.*.clusterBy | NOPE | has no column NOPE
          """)
  void foreseesWhatWouldStopReplicat(String key, String value, String problem) {
    mirror.replay(ORDERS);

    Output output = check(mirror.with(key, value));

    assertThat(output.status()).isEqualTo(1);
    assertThat(output.out()).containsPattern("problem .*" + problem);
  }

  @Test
  void theHandlerRefusesAWrongLocationAtStartUpToo() {
    mirror.replay(ORDERS);

    assertThatThrownBy(() -> mirror.with("location", "EU").replay(ORDERS))
        .hasMessageContaining("mirrors must be where their state is");
  }

  @Test
  void findsDuplicateKeysAndALostJournalTogether() throws IOException {
    mirror.replay(ORDERS);
    Files.move(folder.resolve("journal"), folder.resolve("lost"));
    bigQuery.execute(
        "CREATE TABLE `my-project`.CAR_STORE.CUSTOMERS (CUSTOMER_ID INT64); INSERT INTO"
            + " `my-project`.CAR_STORE.CUSTOMERS VALUES (1), (1)");

    assertThat(check(mirror).out()).contains("--take-over", "CUSTOMERS_rebuilt", "2 problems.");
  }

  @ParameterizedTest
  @CsvSource({"datasets.get, read dataset", "jobs.insert, run jobs in project my-project"})
  void namesWhatGoogleRefuses(String method, String purpose) {
    bigQuery.setInterceptor(request ->
        request.method().equals(method)
            ? new Decision.Fail(Failure.ACCESS_DENIED)
            : Decision.PROCEED);

    assertThat(check(mirror).out())
        .containsPattern("problem .*Cannot " + purpose + ".*Access Denied");
  }

  @Test
  void checkAndStartUpBothNameEveryPermissionThatIsLacking() {
    Deployment staged = mirror.with("bucket", "staging");
    staged.replay(ORDERS);
    bigQuery.withhold("bigquery.tables.updateData");
    bigQuery.withhold("storage.objects.delete");
    String[] lacks = {
      "lack bigquery.tables.updateData on my-project.trailbridge.RBQ_state. Grant"
          + " roles/bigquery.dataEditor",
      "lack storage.objects.delete on bucket staging. Grant roles/storage.objectUser"
    };

    assertThat(check(staged).out())
        .contains(lacks)
        .contains("updateData on my-project.CAR_STORE.ORDERS");
    assertThatThrownBy(() -> staged.replay(ORDERS + DELETE))
        .hasMessageStartingWith("[start-up]")
        .hasMessageContainingAll(lacks);
    assertThat(mirror.rows("SELECT PART FROM CAR_STORE.ORDERS")).containsExactly("tyre");

    staged.with("checkPermissions", "false").replay(ORDERS + DELETE);
    assertThat(mirror.rows("SELECT PART FROM CAR_STORE.ORDERS")).isEmpty();
  }

  @Test
  void aTableThatCannotBeWrittenStopsReplicatBeforeItsFirstCommit() {
    bigQuery.execute(
        "CREATE SCHEMA `my-project.CAR_STORE`; CREATE TABLE CAR_STORE.ORDERS (ORDER_ID INT64)");
    bigQuery.withhold("bigquery.tables.getData");
    List<Checkpoint> acknowledged = new ArrayList<>();

    assertThatThrownBy(() -> mirror.replay().progress(acknowledged::add).run(SqlScript.of(ORDERS)))
        .hasMessageContaining("lack bigquery.tables.getData on my-project.CAR_STORE.ORDERS");
    assertThat(acknowledged).isEmpty();
  }

  @Test
  void aHandlerThatMayNotRunJobsStopsBeforeAnyChangeComes() {
    bigQuery.setInterceptor(request ->
        request.startsJob() ? new Decision.Fail(Failure.ACCESS_DENIED) : Decision.PROCEED);

    assertThatThrownBy(() -> mirror.replay("COMMIT"))
        .hasMessageContainingAll("[start-up]", "Cannot run jobs in project my-project");
    assertThat(bigQuery.usage().calls()).doesNotContainKeys("datasets.insert", "tables.insert");
  }

  @Test
  void findsAJournalFolderThatCannotBeWritten() throws IOException {
    Files.createFile(folder.resolve("journal"));

    assertThat(check(mirror).out()).containsPattern("problem .*cannot write the journal folder");
  }

  private static Output check(Deployment deployment) {
    return deployment.command("check", "--defs", ROOT.resolve("replicat/car-store.def").toString());
  }
}
