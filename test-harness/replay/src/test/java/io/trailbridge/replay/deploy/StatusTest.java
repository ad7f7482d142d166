package io.trailbridge.replay.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.admin.Status;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.LoggedStatement;
import io.trailbridge.replay.deploy.Deployment.Output;
import io.trailbridge.replay.input.sql.SqlScript;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class StatusTest extends OnLocalBigQuery {
  private static final String CHANGES =
      """
      CREATE TABLE shop.quiet (id NUMBER(9) PRIMARY KEY);
      CREATE TABLE shop.busy (id NUMBER(9) PRIMARY KEY, share_of NUMBER(20,12));
      INSERT INTO shop.quiet VALUES (1);
      COMMIT;
      INSERT INTO shop.busy VALUES (1, 0.123456789012), (2, 1), (3, 1);
      UPDATE shop.busy SET share_of = 2 WHERE id > 1;
      DELETE FROM shop.busy WHERE id = 3;
      """;

  @Test
  void anAuditLogCountsWhatItWroteBeforeACrash() {
    AtomicBoolean crashed = new AtomicBoolean();
    audit
        .replay()
        .crashes(step -> step.name().equals("destroy") && !crashed.getAndSet(true))
        .run(
            SqlScript.of(
                CHANGES + "UPDATE shop.busy SET id = 9 WHERE id = 1; TRUNCATE TABLE shop.quiet;"));

    JsonNode total =
        JsonMapper.shared()
            .readTree(
                audit
                    .command("status", "--format", "jsonl")
                    .out()
                    .lines()
                    .findFirst()
                    .orElseThrow());

    assertThat(crashed).isTrue();
    assertThat(
            Stream.of("inserts", "updates", "deletes", "truncates")
                .map(name -> total.get(name).asLong()))
        .containsExactly(4L, 3L, 1L, 1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aStoppedPipelineTellsItsCountsAndHowFarItIsComplete(String auditLogMode) {
    Deployment deployment =
        mirror
            .with("auditLogMode", auditLogMode)
            .with("adjustScale", "true")
            .with("trailbridge.table.SHOP.BUSY.type.SHARE_OF", "NUMERIC");
    deployment.replay(CHANGES);

    Output output = deployment.command("status", "--format", "jsonl");

    List<JsonNode> rows = output.out().lines().map(JsonMapper.shared()::readTree).toList();
    assertThat(output.status()).as(output.toString()).isZero();
    assertThat(rows)
        .map(row ->
            Stream.of("table", "state", "inserts", "updates", "deletes", "altered_values")
                .map(name -> row.get(name).asString(""))
                .collect(joining(" ")))
        .containsExactly(
            " stopped 4 2 1 1",
            "my-project.SHOP.BUSY stopped 3 2 1 1",
            "my-project.SHOP.QUIET stopped 1 0 0 0");
    assertThat(rows.stream().map(row -> row.get("position").asString()).distinct())
        .singleElement()
        .asString()
        .matches("\\d{20}");
    assertThat(rows.getFirst().get("bytes_billed").asString().equals("0"))
        .isEqualTo(Boolean.parseBoolean(auditLogMode));
  }

  @Test
  void aCostThatCannotBeItemizedIsSharedEqually() {
    bigQuery.setInterceptor(request ->
        request.method().equals("jobs.list")
            ? new Decision.Fail(Failure.ACCESS_DENIED)
            : Decision.PROCEED);

    mirror.replay(CHANGES);

    long merged =
        bigQuery.statements().stream()
            .filter(statement -> statement.sql().contains("_staging_"))
            .mapToLong(LoggedStatement::bytesBilled)
            .sum();
    assertThat(
            mirror
                .command("status", "--format", "jsonl")
                .out()
                .lines()
                .skip(1)
                .map(line -> JsonMapper.shared().readTree(line).get("bytes_billed").asLong())
                .toList())
        .hasSize(2)
        .allSatisfy(share ->
            assertThat(share).isGreaterThanOrEqualTo(merged / 2).isPositive().isLessThan(merged));
  }

  @Test
  void aFailedPipelineTellsWhyOnAnyHost() throws IOException {
    Deployment strict = mirror.with("trailbridge.table.SHOP.BUSY.type.SHARE_OF", "NUMERIC");
    assertThatThrownBy(() -> strict.replay(CHANGES)).hasMessageContaining("bad-change");
    Output here = strict.command("status");
    Files.move(folder.resolve("journal"), folder.resolve("other-host"));

    assertThat(List.of(here, strict.command("status")))
        .allSatisfy(output -> {
          assertThat(output.status()).isEqualTo(1);
          assertThat(output.out())
              .contains("Pipeline RBQ (stage and merge): failed", "Last error: [bad-change]");
        });
  }

  @Test
  void aPipelineThatNeverRanIsNotCalledHealthy() {
    Output output = mirror.command("status");

    assertThat(output.status()).isEqualTo(1);
    assertThat(output.err()).contains("Pipeline RBQ has never run");
  }

  @Test
  void aPipelineThatHasNotStoppedIsUnknownElsewhereAndCrashedOnceItsProcessIsGone() {
    Deployment elsewhere = Deployment.of(bigQuery, folder.resolve("elsewhere"));
    List<Status.Health> seen = new ArrayList<>();
    mirror
        .replay()
        .progress(_ -> {
          seen.add(Status.of(elsewhere.settings()).health());
          copyStatusAsOfADeadProcess(elsewhere.folder());
          seen.add(Status.of(elsewhere.settings()).health());
        })
        .run(SqlScript.of(CHANGES));

    assertThat(seen).startsWith(Status.Health.UNKNOWN, Status.Health.CRASHED);
  }

  private void copyStatusAsOfADeadProcess(Path to) {
    try {
      String status = Files.readString(folder.resolve("journal/RBQ/status.json"));
      Files.writeString(
          Files.createDirectories(to.resolve("journal/RBQ")).resolve("status.json"),
          status.replaceFirst("\"id\":\\d+", "\"id\":" + Integer.MAX_VALUE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aRunningPipelineIsSeenAsRunningAndCannotBeReset() {
    List<Object> seen = new ArrayList<>();
    mirror
        .replay()
        .progress(_ -> {
          seen.add(Status.of(mirror.settings()).health());
          seen.add(mirror.command("reset", "--take-over").err().contains("already-running"));
        })
        .run(SqlScript.of(CHANGES));

    assertThat(seen).startsWith(Status.Health.RUNNING, true);
  }
}
