package io.trailbridge.replay.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.replay.deploy.Deployment.Output;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The procedures of docs/operations.md. */
class ResetTest extends OnLocalBigQuery {
  private static final String FIRST =
      """
      CREATE TABLE shop.orders (id NUMBER(9) PRIMARY KEY);
      CREATE TABLE shop.notes (text VARCHAR2(9));
      INSERT INTO shop.orders VALUES (1);
      INSERT INTO shop.notes VALUES ('once');
      COMMIT;
      """;
  private static final String SECOND =
      FIRST
          + "INSERT INTO shop.orders VALUES (2);\n"
          + "INSERT INTO shop.notes VALUES ('later');\n"
          + "COMMIT;";

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void oneTableIsWrittenAfreshAndTheOthersAreNot(String auditLogMode) {
    Deployment deployment = mirror.with("auditLogMode", auditLogMode);
    deployment.replay(FIRST);
    bigQuery.execute("DROP TABLE `my-project`.SHOP.ORDERS");
    assertThatThrownBy(() -> deployment.replay(SECOND)).hasMessageContaining("table-gone");

    Output output = deployment.command("reset", "--table", "shop.orders");
    deployment.replay(SECOND);

    assertThat(output.out()).contains("forgets that my-project.SHOP.ORDERS", "Done.");
    assertThat(mirror.rows("SELECT ID FROM SHOP.ORDERS ORDER BY ID")).containsExactly("1", "2");
    assertThat(mirror.rows("SELECT TEXT FROM SHOP.NOTES ORDER BY TEXT"))
        .containsExactly("later", "once");
  }

  @Test
  void aReleasedMirrorCanMoveToAnotherPipeline() {
    mirror.replay(FIRST);
    Deployment other = mirror.with("pipeline", "OTHER");
    String orders = SECOND.replaceAll(".*notes.*", "");

    assertThat(mirror.command("reset", "--table", "SHOP.ORDERS", "--dry-run").out())
        .contains("gives up", "Nothing was changed.");
    assertThatThrownBy(() -> other.replay(orders)).hasMessageContaining("second-writer");
    assertThat(mirror.command("reset", "--table", "SHOP.ORDERS").status()).isZero();
    other.replay(orders);

    assertThat(mirror.rows("SELECT ID FROM SHOP.ORDERS ORDER BY ID")).containsExactly("1", "2");
    assertThat(mirror.command("status").out())
        .contains(": stopped", "SHOP.NOTES")
        .doesNotContain("SHOP.ORDERS");
  }

  @Test
  void aTableWhoseChangesCannotBeMergedIsReleasedAndTheOthersKeepTheirs() {
    leaveSecondInTheJournal();
    bigQuery.execute("DROP TABLE `my-project`.SHOP.ORDERS");

    assertThat(mirror.command("reset", "--table", "SHOP.ORDERS").out())
        .contains("are discarded", "Done.");
    mirror.replay(FIRST);

    assertThat(mirror.rows("SELECT ID FROM SHOP.ORDERS")).containsExactly("1");
    assertThat(mirror.rows("SELECT TEXT FROM SHOP.NOTES ORDER BY TEXT"))
        .containsExactly("later", "once");
  }

  @Test
  void aTableIsLoadedAgainAtAnotherCommitNumber() {
    Deployment loader = mirror.with("pipeline", "LOAD").with("initialLoad", "true");
    String table =
        "CREATE TABLE shop.orders (id NUMBER(9) PRIMARY KEY); INSERT INTO shop.orders VALUES ";
    loader.with("initialLoadCsn", "1").replay(table + "(7)");
    mirror.replay(FIRST);

    assertThat(mirror.command("reset", "--table", "SHOP.ORDERS").status()).isZero();
    assertThat(loader.command("reset", "--table", "SHOP.ORDERS").status()).isZero();
    bigQuery.execute("DROP TABLE `my-project`.SHOP.ORDERS");
    loader.with("initialLoadCsn", "999999999").replay(table + "(8)");
    mirror.replay(SECOND);

    assertThat(mirror.rows("SELECT ID FROM SHOP.ORDERS")).containsExactly("8");
  }

  @Test
  void aLostJournalIsRecoveredFromTheTrail() throws IOException {
    leaveSecondInTheJournal();
    Files.move(folder.resolve("journal"), folder.resolve("lost"));
    assertThatThrownBy(() -> mirror.replay(SECOND)).hasMessageContaining("--take-over");

    Output output = mirror.command("reset", "--take-over");
    mirror.replay(SECOND);

    assertThat(output.out()).contains("ALTER REPLICAT RBQ, EXTSEQNO 0, EXTRBA 0");
    assertThat(mirror.rows("SELECT ID FROM SHOP.ORDERS ORDER BY ID")).containsExactly("1", "2");
    assertThat(mirror.rows("SELECT TEXT FROM SHOP.NOTES ORDER BY TEXT"))
        .containsExactly("later", "once");
  }

  @Test
  void aWrongNameOrCallChangesNothing() {
    mirror.replay(FIRST);

    assertThat(mirror.command("reset", "--table", "SHOP.ORDER").err())
        .contains("SHOP.ORDER names no single table");
    assertThat(mirror.command("reset").status()).isEqualTo(2);
    assertThat(mirror.command("status").out()).contains(": stopped", "SHOP.ORDERS");
  }

  private void leaveSecondInTheJournal() {
    mirror.replay(FIRST);
    bigQuery.setInterceptor(request ->
        String.valueOf(request.sql()).contains("MERGE `my-project.SHOP.ORDERS`")
            ? new Decision.Fail(Failure.ACCESS_DENIED)
            : Decision.PROCEED);
    assertThatThrownBy(() -> mirror.replay(SECOND)).hasMessageContaining("Access Denied");
    bigQuery.setInterceptor(_ -> Decision.PROCEED);
  }
}
