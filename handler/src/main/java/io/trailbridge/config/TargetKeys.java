package io.trailbridge.config;

import static io.trailbridge.config.Setting.BQ;

import io.trailbridge.config.TargetSettings.KeyUpdates;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The settings that make up {@link TargetSettings} and {@link ValueSettings}. */
final class TargetKeys {
  static final Section SECTION = new Section("Tables and values");

  private static final String AUDIT_COLUMNS = "${optype},${position},${timestamp}";

  private static final Setting<String> DATASET_ID =
      SECTION.declare(
          "datasetId",
          Syntax.DATASET,
          "the schema in the `TARGET` name",
          "One dataset for every table.");
  private static final Setting<String> LOCATION =
      SECTION.declare(
          "location",
          Syntax.LOCATION,
          "the state dataset's; `US` if nothing exists yet",
          "Where missing datasets and a missing bucket are created.");
  private static final Setting<String> KMS_KEY =
      SECTION.declare(
          "kmsKey",
          Syntax.KMS_KEY,
          "none",
          "The Cloud KMS key of every new table that has none of its own, state and staging tables"
              + " included.",
          BQ + "kmsKey");
  private static final Setting<List<MetaColumn>> META_COLUMNS =
      SECTION.declare(
          "metaColumnsTemplate",
          MetaColumnTemplate::parse,
          "audit log: `" + AUDIT_COLUMNS + "`; mirror: none",
          "Extra columns that describe each change. See [Meta columns](#meta-columns).");
  private static final Setting<KeyUpdates> PK_UPDATE_HANDLING =
      SECTION.declare(
          "pkUpdateHandling",
          Syntax.choice(
              Map.of(
                  "delete-insert",
                  KeyUpdates.DELETE_INSERT,
                  "update",
                  KeyUpdates.UPDATE,
                  "abend",
                  KeyUpdates.ABEND)),
          "delete-insert",
          "What a key change writes to an audit table: `delete-insert` a `D` row and an `I` row,"
              + " `update` one `U` row, and `abend` stops. A mirror always moves the row.");
  private static final Setting<Boolean> INCLUDE_DELETED_COLUMN =
      SECTION.declare(
          "includeDeletedColumn",
          Syntax.BOOLEAN,
          "false",
          "A mirror keeps deleted rows, with `deleted` true.");
  private static final Setting<Boolean> ENABLE_ALTER =
      SECTION.declare(
          "enableAlter",
          Syntax.BOOLEAN,
          "true",
          "Follows changes to source tables. With `false`, a change that the table cannot hold"
              + " stops Replicat.");
  private static final Setting<Boolean> CREATE_DATASET =
      SECTION.declare(
          "createDataset",
          Syntax.BOOLEAN,
          "true",
          "Creates missing datasets. With `false`, a missing one stops Replicat.",
          BQ + "createDataset");
  private static final Setting<Boolean> CREATE_TABLE =
      SECTION.declare(
          "createTable",
          Syntax.BOOLEAN,
          "true",
          "Creates missing target tables. With `false`, a missing one stops Replicat.",
          BQ + "createTable");
  private static final Setting<Boolean> ADJUST_SCALE =
      SECTION.declare(
          "adjustScale",
          Syntax.BOOLEAN,
          "false",
          "Rounds, and counts, fraction digits that a column cannot hold, instead of stopping."
              + " Never applies to a key.");
  private static final Setting<Boolean> LARGE_NUMBERS_AS_STRINGS =
      SECTION.declare(
          "mapLargeNumbersAsStrings",
          Syntax.BOOLEAN,
          "false",
          "New number columns that NUMERIC cannot always hold are STRING instead of BIGNUMERIC.");
  private static final Setting<ZoneId> SOURCE_TIME_ZONE =
      SECTION.declare(
          "sourceTimeZone",
          Syntax.ZONE,
          "UTC",
          "The zone of source times that name none, where a TIMESTAMP column needs an instant.");

  private TargetKeys() {}

  static TargetSettings target(Given given) {
    List<MetaColumn> usual =
        given.get(PipelineKeys.AUDIT_LOG_MODE)
            ? MetaColumnTemplate.parse(AUDIT_COLUMNS)
            : List.of();
    return new TargetSettings(
        given.find(DATASET_ID).orElse(null),
        given.find(LOCATION).orElse(null),
        given.find(KMS_KEY).orElse(null),
        given.find(META_COLUMNS).orElse(usual),
        given.get(PK_UPDATE_HANDLING),
        given.get(INCLUDE_DELETED_COLUMN),
        given.get(ENABLE_ALTER),
        given.get(CREATE_DATASET),
        given.get(CREATE_TABLE));
  }

  static ValueSettings values(Given given) {
    return new ValueSettings(
        given.get(ADJUST_SCALE), given.get(LARGE_NUMBERS_AS_STRINGS), given.get(SOURCE_TIME_ZONE));
  }
}
