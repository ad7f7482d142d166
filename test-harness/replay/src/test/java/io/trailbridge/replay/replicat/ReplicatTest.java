package io.trailbridge.replay.replicat;

import static io.trailbridge.replay.replicat.Delivery.NEVER_SPLIT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.Delivery.Quirk;
import io.trailbridge.replay.replicat.RecordingHandler.Recording;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import oracle.goldengate.datasource.DsColumn;
import oracle.goldengate.datasource.DsOperation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicatTest {
  private static final String TABLE =
      "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY, a VARCHAR2(9), d DATE);";
  private static final HandlerProperties PROPERTIES =
      HandlerProperties.minimal().withSetting("type", RecordingHandler.class.getName());

  private final List<Checkpoint> checkpoints = new ArrayList<>();
  private Recording recording = new Recording();

  @Test
  void callsSettersInAnyOrderAndPassesOverUnknownKeys() {
    HandlerProperties properties =
        PROPERTIES
            .withSetting("Colour", "red")
            .withSetting("size", "3 ")
            .withSetting("shape", "round");
    Set<List<String>> orders = new HashSet<>();
    for (int seed = 0; seed < 10; seed++) {
      recording = new Recording();
      run(
          properties,
          new Delivery(1, NEVER_SPLIT, Set.of(), seed * 7919L),
          Stream::empty,
          Checkpoint.START);
      orders.add(recording.setters);
    }

    assertThat(orders)
        .containsExactlyInAnyOrder(
            List.of("colour red", "size 3"), List.of("size 3", "colour red"));
    assertThat(recording.calls).containsExactly("init", "destroy");
  }

  @Test
  void groupsWholeSourceTransactionsAndKeepsTheirIdentities() {
    assertThat(calls(Delivery.groupsOf(2), "1 COMMIT 2 3 COMMIT 4"))
        .isEqualTo("begin meta 1. 2 3. commit begin 4. commit destroy");
    assertThat(recording.operations)
        .extracting(DsOperation::getOperationSeqno)
        .containsExactly(1, 1, 2, 1);
    assertThat(recording.operations)
        .extracting(DsOperation::getCsnStr)
        .containsExactly("1000000", "1000001", "1000001", "1000002");
    assertThat(checkpoints).extracting(Checkpoint::operations).containsExactly(3L, 4L);
  }

  @Test
  void splitsOnlyTransactionsThatCommitAndKeepsTheCheckpointBeforeThem() {
    assertThat(calls(new Delivery(1, 2, Set.of(), 0), "1 2 3 COMMIT 4 5 6 ROLLBACK"))
        .isEqualTo("begin meta 1 2 commit begin 3. commit begin 4 5 6 rollback destroy");
    assertThat(checkpoints).extracting(Checkpoint::operations).containsExactly(0L, 3L);
  }

  @Test
  void repeatsAGroupsFinishedTransactionsAfterARollback() {
    assertThat(calls(Delivery.groupsOf(9), "1 COMMIT 2 ROLLBACK 2"))
        .isEqualTo("begin meta 1. 2 rollback begin 1. 2. commit destroy");
    List<String> positions = recording.operations.stream().map(DsOperation::getPosition).toList();
    assertThat(positions.get(2)).isEqualTo(positions.get(0));
    assertThat(positions.get(3)).isGreaterThan(positions.get(1));
  }

  @Test
  void commitsBeforeDdlAndAnnouncesTheNewColumnsWithTheNextRow() {
    String script =
        TABLE + inserts("1") + "ALTER TABLE s.t ADD b DATE;" + inserts("2") + "TRUNCATE TABLE s.t";
    run(PROPERTIES, quirky(Quirk.METADATA_BEFORE_BEGIN), SqlScript.of(script), Checkpoint.START);

    assertThat(String.join(" ", recording.calls))
        .isEqualTo(
            "init CREATE:TABLE:S.T meta begin 1. commit ALTER:TABLE:S.T meta begin 2. truncate."
                + " commit destroy");
    assertThat(recording.operations)
        .extracting(DsOperation::getNumColumns)
        .containsExactly(3, 4, 0);
  }

  @Test
  void resumesAtACheckpoint() {
    calls(Delivery.groupsOf(1), "1 COMMIT 2 COMMIT 3");
    recording = new Recording();
    run(
        PROPERTIES,
        Delivery.groupsOf(9),
        SqlScript.of(TABLE + inserts("1 COMMIT 2 COMMIT 3")),
        checkpoints.getFirst());

    assertThat(String.join(" ", recording.calls)).isEqualTo("init begin meta 2. 3. commit destroy");
  }

  @Test
  void commitsNoPartOfADamagedTransaction() {
    assertThatThrownBy(() -> calls(Delivery.groupsOf(9), "1 COMMIT 2 2"))
        .isInstanceOf(InputException.class);
    assertThat(recording.calls).endsWith("begin", "meta", "1.", "commit", "destroy");
  }

  @Test
  void destroysWithATransactionOpenAndReportsTheFirstFailure() {
    recording.onCall =
        call -> {
          if (call.equals("2.") || call.equals("destroy")) {
            throw new IllegalStateException("at " + call);
          }
        };

    assertThatThrownBy(() -> calls(Delivery.groupsOf(9), "1 2"))
        .isInstanceOf(Abend.class)
        .hasMessageContaining("at 2.");
    assertThat(recording.calls).endsWith("1", "2.", "destroy");
    assertThat(checkpoints).isEmpty();
  }

  @Test
  void rollsSomeGroupsBackAndRepeatsThem() {
    String calls =
        calls(
            new Delivery(1, NEVER_SPLIT, Set.of(Quirk.ROLL_BACK_AND_REPEAT), 1),
            "1 COMMIT 2 COMMIT 3 COMMIT 4 COMMIT 5 COMMIT 6");

    assertThat(calls).containsPattern("(\\d\\.) rollback begin \\1 commit");
    assertThat(checkpoints.getLast().operations()).isEqualTo(6);
  }

  @Test
  void asksForStatusFromAnotherThread() {
    recording.onCall =
        call -> {
          if (call.equals("commit")) {
            assertThat(recording.statusThread.join()).isNotSameAs(Thread.currentThread());
          }
        };

    assertThat(calls(quirky(Quirk.STATUS_FROM_A_TIMER), "1")).endsWith("commit destroy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          METADATA_BEFORE_BEGIN | DO_UNIFIED_UPDATE_VAL 1>1 null>NULL ->- | DO_UNIFIED_PK_UPDATE_VAL 1>2 ->- null>2024-02-29:00:00:00
          SPACE_IN_DATES        | DO_UNIFIED_UPDATE_VAL 1>1 null>NULL ->- | DO_UNIFIED_PK_UPDATE_VAL 1>2 ->- null>2024-02-29 00:00:00
          KEY_ONLY_IN_BEFORE    | DO_UNIFIED_UPDATE_VAL 1>- null>NULL ->- | DO_UNIFIED_PK_UPDATE_VAL 1>2 ->- null>2024-02-29:00:00:00
          OLD_UPDATE_RECORDS    | DO_UPDATE_FIELDCOMP ->1 ->NULL ->-      | DO_UPDATE_FIELDCOMP_PK 1>2 ->- null>2024-02-29:00:00:00
          """)
  void shapesUpdatesAsInstallationsDo(Quirk quirk, String update, String keyUpdate) {
    String script =
        TABLE
            + inserts("1")
            + "UPDATE s.t SET a = 'NULL'; UPDATE s.t SET id = 2, d = DATE '2024-02-29'";
    run(PROPERTIES, quirky(quirk), Images.COMPRESSED.apply(SqlScript.of(script)), Checkpoint.START);

    assertThat(recording.operations.subList(1, 3))
        .map(operation ->
            operation.getOperationType().name()
                + operation.getColumns().stream()
                    .map(column -> " " + show(column.getBefore()) + ">" + show(column.getAfter()))
                    .collect(joining()))
        .containsExactly(update, keyUpdate);
  }

  private static String show(DsColumn image) {
    return image == null ? "-" : image.isValueNull() ? "null" : image.getValue();
  }

  private static Delivery quirky(Quirk quirk) {
    return new Delivery(9, NEVER_SPLIT, Set.of(quirk), 0);
  }

  /** A script in which each number inserts the row with that key. */
  private static String inserts(String words) {
    return words
        .replaceAll("[A-Z]+", "$0;")
        .replaceAll("\\d+", "INSERT INTO s.t (id) VALUES ($0);");
  }

  private String calls(Delivery delivery, String words) {
    run(PROPERTIES, delivery, SqlScript.of(TABLE + inserts(words)), Checkpoint.START);
    return String.join(" ", recording.calls).replace("init CREATE:TABLE:S.T ", "");
  }

  private void run(HandlerProperties properties, Delivery delivery, Input input, Checkpoint from) {
    Observer observer =
        new Observer() {
          @Override
          public void checkpointed(Checkpoint checkpoint) {
            checkpoints.add(checkpoint);
          }
        };
    ScopedValue.where(RecordingHandler.RECORDING, recording)
        .run(() -> new Replicat(properties, delivery, observer).run(input, from));
  }
}
