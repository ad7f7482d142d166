package io.trailbridge.admin;

import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.storage.Bucket;
import com.google.cloud.storage.Storage;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.table.Layouts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Asks Google what the credentials may do, without doing it. */
final class Access {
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
  private final Set<TableRef> probed = new HashSet<>();

  Access(Google google) {
    this.google = google;
  }

  Finding jobs(TableRef near) {
    dryRun("run jobs in project " + google.clients().project(), near, "SELECT 1");
    return Finding.ok("Jobs can be run in project " + google.clients().project() + ".");
  }

  /** Throws Google's refusal if a dataset exists and tables cannot be created in it. */
  void requireCreatable(TableRef table) {
    TableRef probe = table.sibling("_trailbridge_check");
    if (google.datasets().locationOf(table).isPresent() && probed.add(probe)) {
      dryRun(
          "create tables in dataset " + table.dataset(),
          table,
          "CREATE TABLE " + Sql.table(probe) + " (x INT64)");
    }
  }

  Optional<Finding> table(TableRef table) {
    List<String> held =
        google
            .retry()
            .call(
                "test permissions on " + table,
                () -> google.clients().bigQuery().testIamPermissions(Layouts.id(table), ON_TABLES));
    return lacking(
        ON_TABLES.stream().filter(permission -> !held.contains(permission)).toList(),
        table.toString(),
        "roles/bigquery.dataEditor");
  }

  List<Finding> bucket(String name, Optional<String> home) {
    Storage storage = google.clients().storage();
    List<Finding> findings = new ArrayList<>();
    try {
      Optional<Bucket> bucket =
          google.retry().call("read bucket " + name, () -> Optional.ofNullable(storage.get(name)));
      if (bucket.isEmpty()) {
        return List.of(
            Finding.ok(
                "The bucket " + name + " will be created, which takes storage.buckets.create."));
      }
      String location = bucket.get().getLocation();
      home.filter(datasets -> !datasets.equalsIgnoreCase(location))
          .ifPresent(datasets ->
              findings.add(
                  Finding.note(
                      "The bucket is in %s and the datasets are in %s. Google may bill the transfer, or refuse the loads."
                          .formatted(location, datasets))));
    } catch (Fault hidden) {
      // An account that may write objects need not be allowed to see the bucket itself.
      findings.add(
          Finding.note(
              "The location of bucket "
                  + name
                  + " cannot be read. It should be that of the datasets."));
    }
    List<Boolean> held =
        google
            .retry()
            .call(
                "test permissions on bucket " + name,
                () -> storage.testIamPermissions(name, ON_BUCKET));
    List<String> missing =
        IntStream.range(0, ON_BUCKET.size())
            .filter(i -> !held.get(i))
            .mapToObj(ON_BUCKET::get)
            .toList();
    findings.add(
        lacking(missing, "bucket " + name, "roles/storage.objectUser")
            .orElse(Finding.ok("The bucket " + name + " can be written.")));
    return findings;
  }

  private static Optional<Finding> lacking(List<String> missing, String resource, String role) {
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.problem(
                "The credentials lack %s on %s. Grant %s."
                    .formatted(String.join(", ", missing), resource, role)));
  }

  private void dryRun(String purpose, TableRef near, String sql) {
    JobId.Builder id =
        JobId.newBuilder().setLocation(google.datasets().locationOf(near).orElse(null));
    QueryJobConfiguration query = QueryJobConfiguration.newBuilder(sql).setDryRun(true).build();
    google
        .retry()
        .run(
            purpose,
            () -> google.clients().bigQuery().create(JobInfo.of(id.setRandomJob().build(), query)));
  }
}
