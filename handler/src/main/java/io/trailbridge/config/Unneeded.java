package io.trailbridge.config;

import static io.trailbridge.config.Setting.BQ;
import static io.trailbridge.config.Setting.GCS;
import static io.trailbridge.config.Setting.OWN;

import java.util.List;

/** Properties of Oracle's handlers that are accepted and have no effect, and why. */
record Unneeded(String reason, List<String> keys) {

  static final List<Unneeded> ALL =
      List.of(
          of(
              "each commit is sent whole before GoldenGate's checkpoint moves. GROUPTRANSOPS sets"
                  + " the batch size.",
              OWN + "batchSize",
              OWN + "batchFlushFrequency"),
          of(
              "no value is dropped. A column that the table lacks is added or, with"
                  + " enableAlter=false, stops Replicat.",
              OWN + "ignoreUnknownValues"),
          of(
              "passing faults are retried for as long as they last.",
              OWN + "retries",
              OWN + "totalTimeout",
              OWN + "connectionRetries",
              OWN + "connectionRetryIntervalSeconds",
              BQ + "retries",
              BQ + "totalTimeout",
              BQ + "connectionRetries",
              BQ + "connectionRetryIntervalSeconds",
              GCS + "retries",
              GCS + "totalTimeout"),
          of(
              "changes are always folded to one row for each key before a merge.",
              "gg.aggregate.operations",
              "gg.aggregate.operations.using.sql"),
          of(
              "each update is checked for missing columns, which keep their values.",
              "gg.compressed.update"),
          of(
              "the old and new key of each update are always compared.",
              "gg.validate.keyupdate",
              "gg.operation.aggregator.validate.keyupdate"),
          of("every merge is a transaction.", BQ + "useTransactions"),
          of(
              "unmerged changes are kept in the journal, under journalDirectory.",
              OWN + "pathMappingTemplate",
              OWN + "stateFileDirectory",
              OWN + "fileWriteActiveSuffix"),
          of(
              "merges run every mergeInterval, and at a clean stop.",
              OWN + "inactivityRollInterval",
              OWN + "rollOnShutdown"),
          of(
              "the handler names, writes, uploads and deletes its own staged files.",
              OWN + "fileNameMappingTemplate",
              OWN + "fileRenameMappingTemplate",
              OWN + "finalizeAction",
              OWN + "partitionByTable",
              OWN + "format",
              OWN + "format.*",
              GCS + "fileNameMappingTemplate",
              GCS + "finalizeAction",
              GCS + "concurrency",
              BQ + "finalizeAction"),
          of(
              "one handler stages and merges, without a chain of event handlers.",
              OWN + "eventHandler",
              GCS + "eventHandler",
              GCS + "type",
              BQ + "type"));

  private static Unneeded of(String reason, String... keys) {
    return new Unneeded(reason, List.of(keys));
  }
}
