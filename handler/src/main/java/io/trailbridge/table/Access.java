package io.trailbridge.table;

import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.QueryJobConfiguration;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.PipelineSettings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Asks Google what the credentials may do, without doing it, and throws if they may not. Each
 * question is asked until it has passed once.
 */
public final class Access {
  private static final List<String> ON_TABLES =
      List.of(
          "bigquery.tables.get",
          "bigquery.tables.getData",
          "bigquery.tables.update",
          "bigquery.tables.updateData");
  private static final List<String> ON_BUCKET =
      List.of(
          "storage.objects.create",
          "storage.objects.get",
          "storage.objects.list",
          "storage.objects.delete");

  private final Google google;
  private final PipelineSettings pipeline;
  private final Set<String> granted = ConcurrentHashMap.newKeySet();

  Access(Google google, PipelineSettings pipeline) {
    this.google = google;
    this.pipeline = pipeline;
  }

  /** Jobs run in the location of a table. */
  public void requireJobs(TableRef near) {
    ask("run jobs in project " + google.clients().project(), () -> dryRun(near, "SELECT 1"));
  }

  /** Passes if the table's dataset does not exist yet. */
  public void requireCreatable(TableRef table) {
    if (google.datasets().locationOf(table).isPresent()) {
      String create =
          "CREATE TABLE " + Sql.table(table.sibling("_trailbridge_check")) + " (x INT64)";
      ask(
          "create tables in dataset " + table.project() + "." + table.dataset(),
          () -> dryRun(table, create));
    }
  }

  /** For a table that exists. */
  public void requireWritable(TableRef table) {
    ask(
        "test permissions on " + table,
        () -> {
          List<String> held =
              google.clients().bigQuery().testIamPermissions(Layouts.id(table), ON_TABLES);
          requireAll(ON_TABLES, held::contains, table.toString(), "roles/bigquery.dataEditor");
        });
  }

  /** For a bucket that exists. */
  public void requireBucket(String name) {
    ask(
        "test permissions on bucket " + name,
        () -> {
          List<Boolean> held = google.clients().storage().testIamPermissions(name, ON_BUCKET);
          requireAll(
              ON_BUCKET,
              permission -> held.get(ON_BUCKET.indexOf(permission)),
              "bucket " + name,
              "roles/storage.objectUser");
        });
  }

  private void ask(String purpose, Runnable question) {
    if (pipeline.checkPermissions() && !granted.contains(purpose)) {
      google.retry().run(purpose, question);
      granted.add(purpose);
    }
  }

  private void requireAll(
      List<String> needed, Predicate<String> held, String resource, String role) {
    List<String> missing = needed.stream().filter(held.negate()).toList();
    if (!missing.isEmpty()) {
      throw new Fault(
          Fault.Kind.GOOGLE_REFUSED,
          "The credentials lack %s on %s. Grant %s. If a grant with a condition covers this, set %scheckPermissions=false."
              .formatted(String.join(", ", missing), resource, role, pipeline.keyPrefix()));
    }
  }

  private void dryRun(TableRef near, String sql) {
    JobId id =
        JobId.newBuilder()
            .setLocation(google.datasets().locationOf(near).orElse(null))
            .setRandomJob()
            .build();
    google
        .clients()
        .bigQuery()
        .create(JobInfo.of(id, QueryJobConfiguration.newBuilder(sql).setDryRun(true).build()));
  }
}
