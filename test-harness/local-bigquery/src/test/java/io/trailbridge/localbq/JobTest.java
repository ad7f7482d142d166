package io.trailbridge.localbq;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.DatasetInfo;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatistics.QueryStatistics;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class JobTest {
  private static final String DOUBLE =
      "BEGIN TRANSACTION; UPDATE d.t SET n = n * 2 WHERE TRUE; COMMIT TRANSACTION";
  private static final String ADD = "UPDATE d.t SET n = n + 1 WHERE TRUE";

  @RegisterExtension final Fixture f = new Fixture();
  private final CompletableFuture<Boolean> release = new CompletableFuture<>();

  @BeforeEach
  void fill() {
    f.local.execute("CREATE TABLE d.t AS SELECT 1 AS n");
  }

  private Job create(JobId id, String sql) {
    return f.bigQuery.create(JobInfo.of(id, QueryJobConfiguration.of(sql)));
  }

  private String value() {
    return f.rows("SELECT n FROM d.t");
  }

  @Test
  void resultsComeInPagesAndInNoFixedOrderUnlessAsked() throws InterruptedException {
    String sql = "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 100)) n";
    List<Long> sorted = LongStream.rangeClosed(1, 100).boxed().toList();
    TableResult unordered =
        f.bigQuery.query(QueryJobConfiguration.newBuilder(sql).setMaxResults(30L).build());
    TableResult ordered =
        f.run(ADD + ";" + sql + " ORDER BY n")
            .getQueryResults(BigQuery.QueryResultsOption.pageSize(30));

    assertThat(unordered.streamAll().map(row -> row.get("n").getLongValue()))
        .containsExactlyInAnyOrderElementsOf(sorted)
        .isNotEqualTo(sorted);
    assertThat(ordered.getValues()).hasSize(30);
    assertThat(ordered.streamAll().map(row -> row.get("n").getLongValue())).isEqualTo(sorted);
    assertThat(
            f.bigQuery
                .listTableData(TableId.of("d", "t"))
                .getValues()
                .iterator()
                .next()
                .get(0)
                .getLongValue())
        .isEqualTo(2);
  }

  @Test
  void valuesArriveInTheFormsThatTheClientReads() throws InterruptedException {
    String sql =
        "SELECT TIMESTAMP '1969-12-31 23:59:59.999999', b'a', BIGNUMERIC '-1.5', [1, 2], STRUCT('é'"
            + " AS a), NULL, 1e300";
    FieldValueList row =
        f.bigQuery.query(QueryJobConfiguration.of(sql)).getValues().iterator().next();

    assertThat(row.get(0).getTimestampValue()).isEqualTo(-1);
    assertThat(row.get(1).getBytesValue()).containsExactly('a');
    assertThat(row.get(2).getNumericValue()).isEqualTo("-1.5");
    assertThat(row.get(3).getRepeatedValue()).hasSize(2);
    assertThat(row.get(4).getRecordValue().get("a").getStringValue()).isEqualTo("é");
    assertThat(row.get(5).isNull()).isTrue();
    assertThat(row.get(6).getDoubleValue()).isEqualTo(1e300);
  }

  @Test
  void aJobIdIsUsedOnceEvenIfTheReplyWasLost() {
    JobId id = JobId.of("once");
    f.once("jobs.insert", Decision.LOSE_REPLY);

    assertThatThrownBy(() -> create(id, ADD)).hasMessageContaining("unavailable");
    create(id, ADD);

    assertThat(value()).isEqualTo("[2]");
    assertThat(f.local.usage().queryJobs()).isOne();
    assertThatThrownBy(() -> create(JobId.of("a.b"), ADD)).hasMessageContaining("Invalid job ID");
  }

  @Test
  void aJobRunsAndIsFoundOnlyWhereItsDataIs() {
    f.bigQuery.create(DatasetInfo.newBuilder("far").setLocation("asia-east1").build());
    JobId id = JobId.of("far");

    assertThat(create(id, "CREATE TABLE far.t (x INT64)").getJobId().getLocation())
        .isEqualTo("asia-east1");
    assertThat(f.bigQuery.getJob(id)).isNull();
    assertThat(f.bigQuery.getJob(id.toBuilder().setLocation("EU").build())).isNull();
    assertThat(f.bigQuery.getJob(id.toBuilder().setLocation("asia-east1").build())).isNotNull();
    assertThat(f.refusal("SELECT * FROM d.t, far.t u"))
        .contains("Dataset p:far was not found in location US");
  }

  @Test
  void eachStatementOfAScriptIsAChildJob() {
    Job script = f.run(DOUBLE);
    List<QueryStatistics> children =
        f.bigQuery
            .listJobs(
                BigQuery.JobListOption.parentJobId(script.getJobId().getJob()),
                BigQuery.JobListOption.pageSize(2))
            .streamAll()
            .map(Job::<QueryStatistics>getStatistics)
            .toList();

    assertThat(children)
        .extracting(child -> child.getStatementType().name())
        .containsExactly("COMMIT_TRANSACTION", "UPDATE", "BEGIN_TRANSACTION");
    assertThat(children.get(1).getReferencedTables()).containsExactly(TableId.of("p", "d", "t"));
    assertThat(children.get(1).getNumDmlAffectedRows()).isOne();
    assertThat(children.get(1).getTotalBytesBilled()).isEqualTo(10 << 20);
    assertThat(script.<QueryStatistics>getStatistics().getTotalBytesBilled()).isEqualTo(10 << 20);
    assertThat(f.local.statements())
        .extracting(LoggedStatement::sql)
        .isEqualTo(List.of(DOUBLE.split("; ")));
  }

  @Test
  void theJudgesLogHasEachStatementOnceWithItsTables(@TempDir Path folder) throws IOException {
    System.setProperty("trailbridge.statementLog", folder.toString());
    try {
      f.run("SELECT n AS logged FROM d.t; SELECT n AS logged FROM d.t");
      f.refusal("SELECT 1 FROM d.absent");
    } finally {
      System.clearProperty("trailbridge.statementLog");
    }

    assertThat(folder.resolve(ProcessHandle.current().pid() + ".jsonl"))
        .hasContent(
            """
            {"sql":"SELECT n AS logged FROM d.t","tables":{"p.d.t":{"ingestionTime":false,\
            "fields":[{"name":"n","type":"INTEGER","mode":"NULLABLE"}]}}}
            """);
  }

  @Test
  void aDryRunChecksButDoesNothing() {
    Function<String, Job> dryRun =
        sql ->
            f.bigQuery.create(
                JobInfo.of(QueryJobConfiguration.newBuilder(sql).setDryRun(true).build()));

    assertThat(dryRun.apply(ADD).<QueryStatistics>getStatistics().getTotalBytesProcessed())
        .isPositive();
    assertThat(dryRun.apply("CREATE TABLE d.u (x INT64)").getStatus().getError()).isNull();
    assertThatThrownBy(() -> dryRun.apply("SELECT x FROM d.t"))
        .hasMessageContaining("Unrecognized name");
    assertThat(value()).isEqualTo("[1]");
    assertThat(f.local.tables()).containsExactly("p.d.t");
  }

  @Test
  void aFailedJobIsDoneAndItsResultsAreRefused() {
    f.once("jobs.insert", new Decision.FailJob(Failure.UNAVAILABLE));
    Job job = f.submit(ADD);

    assertThat(job.getStatus().getError().getReason()).isEqualTo("backendError");
    assertThatThrownBy(job::waitFor)
        .isInstanceOfSatisfying(
            BigQueryException.class, e -> assertThat(e.getReason()).isEqualTo("jobBackendError"));
    f.once("jobs.insert", new Decision.Fail(Failure.ACCESS_DENIED));
    assertThatThrownBy(() -> create(JobId.of("denied"), ADD)).hasMessageContaining("Access Denied");
    assertThat(value()).isEqualTo("[1]");
  }

  @Test
  void aRunningTransactionAbortsAnotherAndQueuesPlainDml() throws InterruptedException {
    f.once("jobs.insert", new Decision.HoldJob(release));
    Job held = f.submit(DOUBLE);
    Job queued = f.submit(ADD);

    assertThat(f.refusal(DOUBLE))
        .contains("Transaction is aborted due to concurrent update against table p:d.t");
    assertThat(List.of(held.isDone(), queued.isDone())).containsOnly(false);
    IntStream.range(0, 20).forEach(_ -> f.submit("DELETE d.t WHERE FALSE"));
    assertThat(f.refusal(ADD)).contains("Too many DML statements outstanding");
    release.complete(true);
    assertThat(queued.waitFor().getStatus().getError()).isNull();
    assertThat(value()).isEqualTo("[3]");
  }

  @Test
  void aJobCanEndLateOrArriveAfterItsSenderGaveUp() throws InterruptedException {
    f.once("jobs.insert", new Decision.DelayJob(Duration.ofMillis(50)));
    assertThat(f.submit(ADD).waitFor().getStatus().getError()).isNull();
    f.once("jobs.insert", new Decision.DeliverLate(release));
    assertThatThrownBy(() -> create(JobId.of("late"), DOUBLE)).hasMessageContaining("unavailable");
    assertThat(f.bigQuery.getJob("late")).isNull();

    release.complete(true);

    assertThat(value()).isEqualTo("[4]");
  }

  @Test
  void chaosRepeatsForASeedAndNeverLasts() {
    Function<Long, List<String>> decisions =
        seed -> {
          Chaos chaos = new Chaos(seed, 0.5);
          return Stream.generate(() ->
                  chaos.decide(new Request("jobs.insert", "", null)).getClass().getSimpleName())
              .limit(500)
              .toList();
        };

    assertThat(decisions.apply(1L))
        .isEqualTo(decisions.apply(1L))
        .isNotEqualTo(decisions.apply(2L))
        .contains("Fail", "FailJob", "LoseReply", "DeliverLate");
    assertThat(
            decisions.apply(1L).stream()
                .map(name -> name.equals("Proceed") ? "." : "x")
                .collect(joining()))
        .doesNotContain("xxx");
  }
}
