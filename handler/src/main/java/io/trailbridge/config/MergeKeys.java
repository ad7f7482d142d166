package io.trailbridge.config;

import static io.trailbridge.config.Setting.GCS;
import static io.trailbridge.config.Setting.OWN;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that make up {@link MergeSettings}. */
final class MergeKeys {
  static final Section SECTION = new Section("Stage and merge");

  private static final Syntax<Long> SOME_BYTES =
      Syntax.SIZE.where(size -> size > 0, "must be above zero");

  private static final Setting<Duration> MERGE_INTERVAL =
      SECTION.declare(
          "mergeInterval",
          Syntax.DURATION,
          "3m",
          "How often journalled changes are merged. Each merge is billed, so a longer interval"
              + " costs less. `0` merges inside every commit.",
          "gg.aggregate.operations.flush.interval",
          OWN + "fileRollInterval");
  private static final Setting<Long> MAX_BATCH_SIZE =
      SECTION.declare(
          "maxBatchSize",
          SOME_BYTES,
          "256m",
          "Journalled bytes that start a merge before the interval is over.",
          OWN + "maxFileSize");
  private static final Setting<Long> MAX_JOURNAL_SIZE =
      SECTION.declare(
          "maxJournalSize",
          SOME_BYTES,
          "8g",
          "Unmerged bytes at which Replicat waits for BigQuery.");
  private static final Setting<String> BUCKET =
      SECTION.declare(
          "bucket",
          Syntax.TEXT,
          "none",
          "The Cloud Storage bucket for staged files, created if missing. Without one, files are"
              + " uploaded straight to load jobs.",
          GCS + "bucketMappingTemplate");
  private static final Setting<String> BUCKET_PATH =
      SECTION.declare(
          "bucketPath",
          Syntax.TEXT,
          "none",
          "The folder in the bucket. Of a template, the folders before the first keyword other than"
              + " `${groupName}` are used.",
          GCS + "pathMappingTemplate");
  private static final Setting<String> BUCKET_LOCATION =
      SECTION.declare(
          "bucketLocation",
          Syntax.LOCATION,
          "the datasets'",
          "Where a missing bucket is created.",
          GCS + "location");
  private static final Setting<String> STORAGE_CLASS =
      SECTION.declare(
          "storageClass",
          text ->
              Syntax.matching(
                      "STANDARD|NEARLINE|COLDLINE|ARCHIVE|REGIONAL|MULTI_REGIONAL",
                      "must be STANDARD, NEARLINE, COLDLINE or ARCHIVE")
                  .parse(text.toUpperCase(Locale.ROOT)),
          "Google's, `STANDARD`",
          "The class of a new bucket. Staged files live for seconds, so any other class costs"
              + " more.",
          GCS + "storageClass");
  private static final Setting<String> BUCKET_KMS_KEY =
      SECTION.declare(
          "bucketKmsKey",
          Syntax.KMS_KEY,
          "the bucket's default key",
          "The Cloud KMS key of staged files.",
          GCS + "kmsKey");

  private MergeKeys() {}

  static MergeSettings read(Given given, String replicat) {
    // To Oracle, zero switches a timer off. It does not ask for a merge in every commit.
    for (String timer : MERGE_INTERVAL.aliases()) {
      if (given
          .find(timer, Syntax.TEXT)
          .filter(text -> text.matches("(-[\\d.]+|0+) *[a-z]*"))
          .isPresent()) {
        given.drop(
            timer, "merges always run on a timer, which " + given.key(MERGE_INTERVAL) + " sets.");
      }
    }
    long journal = given.get(MAX_JOURNAL_SIZE);
    return new MergeSettings(
        given.get(MERGE_INTERVAL),
        Math.min(given.get(MAX_BATCH_SIZE), journal),
        journal,
        bucket(given, replicat));
  }

  private static MergeSettings.@Nullable Bucket bucket(Given given, String replicat) {
    String path = expand(given.find(BUCKET_PATH).orElse(""), replicat);
    String location = given.find(BUCKET_LOCATION).orElse(null);
    String storageClass = given.find(STORAGE_CLASS).orElse(null);
    String kmsKey = given.find(BUCKET_KMS_KEY).orElse(null);
    Optional<String> template = given.find(BUCKET);
    if (template.isEmpty()) {
      return null;
    }
    String[] nameAndPath =
        expand(template.get(), replicat).replaceFirst("^gs://", "").split("/", 2);
    if (!nameAndPath[0].matches("[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]")) {
      given.problem(
          "%s=%s must name one bucket for all tables, in lower-case letters, digits, dots, dashes and underscores. The only keyword allowed is ${toLowerCase[${groupName}]}."
              .formatted(given.keyInUse(BUCKET), template.get()));
    }
    String prefix = folders(nameAndPath.length > 1 ? nameAndPath[1] : "") + folders(path);
    return new MergeSettings.Bucket(nameAndPath[0], prefix, location, storageClass, kmsKey);
  }

  /** Fills in the keywords of Oracle's name templates that are the same for every table. */
  private static String expand(String template, String replicat) {
    return template
        .replaceAll(
            "(?i)\\$\\{toLowerCase\\[\\$\\{groupName}]}",
            Matcher.quoteReplacement(replicat.toLowerCase(Locale.ROOT)))
        .replaceAll(
            "(?i)\\$\\{toUpperCase\\[\\$\\{groupName}]}|\\$\\{groupName}",
            Matcher.quoteReplacement(replicat));
  }

  private static String folders(String path) {
    return Stream.of(path.split("/"))
        .takeWhile(folder -> !folder.contains("${"))
        .filter(folder -> !folder.matches("\\.{0,2}"))
        .map(folder -> folder + "/")
        .collect(joining());
  }
}
