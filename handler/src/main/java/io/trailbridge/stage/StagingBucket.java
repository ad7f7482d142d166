package io.trailbridge.stage;

import com.google.cloud.WriteChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageClass;
import com.google.cloud.storage.StorageException;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Jobs;
import io.trailbridge.bigquery.Passing;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.MergeSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pipeline's folder in the staging bucket. */
final class StagingBucket {
  private static final int SMALL_FILE = 4 << 20;
  private static final int FORBIDDEN = 403;

  private final Google google;
  private final MergeSettings.Bucket bucket;
  private final TableRef stateTable;
  private final String folder;
  private boolean exists;

  StagingBucket(Google google, MergeSettings.Bucket bucket, TableRef stateTable) {
    this.google = google;
    this.bucket = bucket;
    this.stateTable = stateTable;
    this.folder = bucket.prefix() + "trailbridge/" + stateTable + "/";
  }

  /** Uploads a file under a name that nothing else is ever stored under, and returns its URI. */
  String upload(Path file, String name, @Nullable String tableKey) {
    ensure();
    google
        .retry()
        .run(
            "upload " + name + " to bucket " + bucket.name(),
            () -> send(file, name, bucket.kmsKey() != null ? bucket.kmsKey() : tableKey));
    return "gs://" + bucket.name() + "/" + folder + name;
  }

  void delete(String name) {
    google
        .retry()
        .run("delete " + name + " from bucket " + bucket.name(), () -> storage().delete(id(name)));
  }

  List<String> list() {
    ensure();
    return google
        .retry()
        .call(
            "list bucket " + bucket.name(),
            () ->
                storage()
                    .list(bucket.name(), Storage.BlobListOption.prefix(folder))
                    .streamAll()
                    .map(Blob::getName)
                    .map(name -> name.substring(folder.length()))
                    .toList());
  }

  private void send(Path file, String name, @Nullable String kmsKey) {
    BlobInfo object = BlobInfo.newBuilder(id(name)).setContentType("avro/binary").build();

    try {
      if (Files.size(file) <= SMALL_FILE) {
        storage()
            .create(
                object,
                Files.readAllBytes(file),
                Stream.ofNullable(kmsKey)
                    .map(Storage.BlobTargetOption::kmsKeyName)
                    .toArray(Storage.BlobTargetOption[]::new));
        return;
      }
      // Not closed on failure: closing would store the part that was sent.
      WriteChannel channel =
          storage()
              .writer(
                  object,
                  Stream.ofNullable(kmsKey)
                      .map(Storage.BlobWriteOption::kmsKeyName)
                      .toArray(Storage.BlobWriteOption[]::new));
      channel.setChunkSize(SMALL_FILE);
      Files.copy(file, Channels.newOutputStream(channel));
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void ensure() {
    if (!exists) {
      google.retry().run("find or create bucket " + bucket.name(), this::createIfMissing);
      exists = true;
    }
  }

  private void createIfMissing() {
    try {
      if (storage().get(bucket.name()) == null) {
        storage().create(newBucket());
      }
    } catch (StorageException e) {
      // An account that may write objects need not be allowed to see the bucket itself.
      if (e.getCode() != FORBIDDEN || Passing.test(e)) {
        Jobs.unlessExists(e);
      }
    }
  }

  /** Files that a crash leaves age out, and deleted ones are not kept and billed for a week. */
  private BucketInfo newBucket() {
    BucketInfo.LifecycleRule ageOut =
        new BucketInfo.LifecycleRule(
            BucketInfo.LifecycleRule.LifecycleAction.newDeleteAction(),
            BucketInfo.LifecycleRule.LifecycleCondition.newBuilder()
                .setAge(7)
                .setMatchesPrefix(List.of(bucket.prefix() + "trailbridge/"))
                .build());
    return BucketInfo.newBuilder(bucket.name())
        .setLocation(
            bucket.location() != null
                ? bucket.location()
                : google.datasets().locationOf(stateTable).orElseThrow())
        .setStorageClass(
            bucket.storageClass() == null ? null : StorageClass.valueOf(bucket.storageClass()))
        .setLifecycleRules(List.of(ageOut))
        .setSoftDeletePolicy(
            BucketInfo.SoftDeletePolicy.newBuilder().setRetentionDuration(Duration.ZERO).build())
        .build();
  }

  private BlobId id(String name) {
    return BlobId.of(bucket.name(), folder + name);
  }

  private Storage storage() {
    return google.clients().storage();
  }
}
