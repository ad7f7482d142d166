package io.trailbridge.config;

import static io.trailbridge.config.PropertiesText.load;
import static io.trailbridge.config.PropertiesText.notes;
import static io.trailbridge.config.PropertiesText.problems;
import static io.trailbridge.config.PropertiesText.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsReaderTest {

  @Test
  void defaultsKeepAnExactMirror() {
    Settings settings = read();

    assertThat(settings.pipeline().name()).isEqualTo("SALES");
    assertThat(settings.pipeline().auditLogMode()).isFalse();
    assertThat(settings.pipeline().skipInvalidRows()).isFalse();
    assertThat(settings.pipeline().checkCommitOrder()).isTrue();
    assertThat(settings.values().adjustScale()).isFalse();
    assertThat(settings.target().metaColumns()).isEmpty();
    assertThat(settings.merge())
        .isEqualTo(new MergeSettings(Duration.ofMinutes(3), 256L << 20, 8L << 30, null));
    assertThat(settings.metrics()).isEqualTo(new MetricsSettings("127.0.0.1", null));
    assertThat(settings.connection().bigQuery().identity())
        .isEqualTo(new Identity.ApplicationDefault());
  }

  @Test
  void letterCaseSpacesAndCdataMakeNoDifference() {
    Settings settings =
        read(
            "\uFEFFgg.handler.bq.AuditLogMode = TRUE  ",
            "@DATASETID=CDATA[DWH]\r",
            "@pkUpdateHandling=Abend",
            "@bucket=",
            "@sourceTimeZone=europe/paris");

    assertThat(settings.pipeline().auditLogMode()).isTrue();
    assertThat(settings.target().datasetId()).isEqualTo("DWH");
    assertThat(settings.target().pkUpdateHandling()).isEqualTo(TargetSettings.KeyUpdates.ABEND);
    assertThat(settings.target().metaColumns())
        .extracting(MetaColumn::name)
        .containsExactly("optype", "position", "timestamp");
    assertThat(settings.merge().bucket()).isNull();
    assertThat(settings.values().sourceTimeZone()).isEqualTo(ZoneId.of("Europe/Paris"));
  }

  @ParameterizedTest
  @CsvSource({"0,0", "1500,1500", "20ms,20", "30 s,30000", "3M,180000", "1.5h,5400000"})
  void durationsHaveOraclesUnits(String text, long millis) {
    assertThat(read("@mergeInterval=" + text).merge().interval()).hasMillis(millis);
  }

  @ParameterizedTest
  @CsvSource({"100,100", "2k,2048", "64MB,67108864", "1.5g,1610612736"})
  void sizesHaveOraclesUnits(String text, long bytes) {
    assertThat(read("@maxFileSize=" + text).merge().maxBatchBytes()).isEqualTo(bytes);
  }

  @Test
  void oraclesStageAndMergeKeysAreHonoured() {
    Settings settings =
        read(
            "gg.eventhandler.gcs.projectId=files",
            "gg.eventhandler.gcs.credentialsFile=gcs.json",
            "gg.eventhandler.gcs.bucketMappingTemplate=stage-${toLowerCase[${groupName}]}",
            "gg.eventhandler.gcs.pathMappingTemplate=./ogg/${groupName}/${tableName}/x",
            "gg.eventhandler.gcs.location=EU",
            "gg.eventhandler.gcs.storageClass=standard",
            "gg.eventhandler.bq.projectId=tables",
            "gg.eventhandler.bq.createTable=false",
            "gg.aggregate.operations.flush.interval=30000");

    assertThat(settings.merge().bucket())
        .isEqualTo(new MergeSettings.Bucket("stage-sales", "ogg/SALES/", "EU", "STANDARD", null));
    assertThat(settings.merge().interval()).hasSeconds(30);
    assertThat(settings.target().createTable()).isFalse();
    Identity key = new Identity.KeyFile("gg.eventhandler.gcs.credentialsFile", Path.of("gcs.json"));
    assertThat(settings.connection().bigQuery())
        .isEqualTo(new ConnectionSettings.Account(key, "tables"));
    assertThat(settings.connection().storage())
        .isEqualTo(new ConnectionSettings.Account(key, "files"));
  }

  @Test
  void oraclesTimerSwitchedOffDoesNotMergeInEveryCommit() {
    assertThat(read("@fileRollInterval=0").merge().interval()).hasMinutes(3);
    assertThat(read("@fileRollInterval=-1").merge().interval()).hasMinutes(3);
  }

  @Test
  void eachPropertyWithoutEffectGetsOneLine() {
    assertThat(
            notes(
                "@batchSize=500",
                "@format.x=y",
                "gg.compressed.update=false",
                "@mergeInterval=1m",
                "@fileRollInterval=2m",
                "gg.log=log4j"))
        .extracting(note -> note.split(" ", 2)[0])
        .containsExactlyInAnyOrder(
            "gg.handler.bq.batchSize",
            "gg.handler.bq.format.x",
            "gg.compressed.update",
            "gg.handler.bq.fileRollInterval");
  }

  @Test
  void settersWinSinceTheyHaveWalletReferencesResolved() {
    Properties file =
        load("@clientEmail=a@b.c", "@PrivateKey=ORACLEWALLETPASSWORD[gcp OracleGoldenGate]");

    Settings settings =
        SettingsReader.read("bq", file, Map.of("privateKey", "resolved-key"), "SALES");

    assertThat(
            ((Identity.InlineKey) settings.connection().bigQuery().identity())
                .privateKey()
                .reveal())
        .isEqualTo("resolved-key");
    assertThat(settings.toString()).doesNotContain("resolved-key");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          @auditLogMod=true                            | Did you mean auditLogMode?
          @dataset=DWH                                 | Did you mean datasetId?
          @partitionBy=DAY()                           | Did you mean trailbridge.table.*.*.partitionBy?
          gg.hander.bq.auditLogMode=true               | Did you mean gg.handler.bq.auditLogMode?
          gg.eventhandler.gcs.bucketMapingTemplate=b   | Did you mean bucketMappingTemplate?
          gg.eventhandler.bq.datasetId=DWH             | Did you mean gg.handler.bq.datasetId?
          trailbridge.tables.A.B.history=true          | trailbridge.table.SCHEMA.TABLE.OPTION
          trailbridge.table.A.B.clusterby2=ID          | Did you mean clusterBy?
          trailbridge.table.B.history=true             | trailbridge.table.SCHEMA.TABLE.OPTION
          trailbridge.table.A.B.type.C=VARCHAR         | must be one of
          trailbridge.table.A.B.clusterBy=A,B,C,D,E    | at most four
          trailbridge.table.A.B.labels=Team=x          | lower-case
          trailbridge.table.A.B.partitionBy=WEEK(C)    | MONTH(COLUMN)
          trailbridge.table.A.B.partitionBy=RANGE(C,0,10001,1) | 10,000 partitions
          @auditLogMode=yes                            | must be one of false, true
          @auditLogMode=true # streams                 | A comment needs a line of its own
          @projectId="my-project"                      | Leave out the quotes
          @mergeInterval=-1                            | must be a duration
          @mergeInterval=999999999999999h              | too large
          @trailEpoch=10000                            | from 0 to 9999
          @bucket=${tableName}                         | one bucket for all tables
          @url=http://bigquery.example                 | unencrypted
          @writeUrl=http://127.0.0.1.example:80        | unencrypted
          @proxyPort=8080                              | without gg.handler.bq.proxyServer
          @clientEmail=a@b.c                           | must both be set
          gg.eventhandler.gcs.projectId=ORACLEWALLETUSERNAME[a b] | not resolved
          gg.target=bq                                 | Oracle's own handlers
          gg.format.timestamp=yyyy-MM-dd               | can drop digits
          @metaColumnsTemplate=${optyp}                | Did you mean optype?
          @metaColumnsTemplate=${optype},position      | from "position" on
          @metaColumnsTemplate=${token}                | ${token.NAME}
          @metaColumnsTemplate=${csn},${xid[CSN]}      | two columns called CSN
          """)
  void aMistakeIsNamedWithItsRemedy(String line, String remedy) {
    assertThat(problems(line))
        .singleElement()
        .asString()
        .contains(line.split("=", 2)[0].replace("@", "gg.handler.bq."), remedy);
  }

  @Test
  void aSettingUnderAnotherHandlersNameIsWarnedOf() {
    Given given = new Given("bq", load("gg.handler.bigquery.auditLogMode=true"), Map.of());

    assertThat(SettingsReader.read(given, "SALES").pipeline().auditLogMode()).isFalse();
    assertThat(given.warnings())
        .singleElement()
        .asString()
        .endsWith("Did you mean gg.handler.bq.auditLogMode?");
  }

  @Test
  void allProblemsComeAtOnce() {
    assertThat(
            problems(
                "@enableAlter=maybe",
                "@buckett=b",
                "@maxBatchSize=big",
                "@datasetId=a",
                "@DatasetId=b"))
        .hasSize(4);
  }

  @Test
  void otherHandlersAndGoldenGatesOwnKeysAreLeftAlone() {
    assertThat(
            problems(
                "gg.handler.b2.type=bigquery",
                "gg.handler.b2.projectId=x",
                "gg.eventhandler.s3.type=s3",
                "gg.eventhandler.s3.url=x",
                "@mode=op",
                "@maxRetry=3",
                "gg.log.level=INFO",
                "javawriter.stats.full=TRUE"))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@proxyServer=http://me:hunter2@proxy",
        "@url=https://me:hunter2@host",
        "@credentialsFile={\"private_key\":\"hunter2\"}",
        "@proxyPasword=hunter2"
      })
  void aMisplacedSecretIsNotRepeated(String line) {
    assertThat(problems(line)).singleElement().asString().doesNotContain("hunter2");
  }

  @Test
  void pipelineIsNamedAfterTheReplicat() {
    assertThat(SettingsReader.read("bq", load(), Map.of(), "Init$Ld").pipeline().name())
        .isEqualTo("INIT_LD");
    assertThat(read("@pipeline=eu-sales").pipeline())
        .extracting("name", "replicat")
        .containsExactly("eu_sales", "SALES");
    assertThatThrownBy(() -> SettingsReader.read("bq", load(), Map.of(), null))
        .hasMessageContaining("gg.handler.bq.pipeline must be set");
  }

  @Test
  void aCoordinatedThreadIsRefusedUnlessItsNameIsConfirmed() {
    assertThatThrownBy(() -> SettingsReader.read("bq", load("@pipeline=RBQ"), Map.of(), "RBQ001"))
        .hasMessageContaining("several Replicats");
    assertThat(
            SettingsReader.read("bq", load("@pipeline=RBQ001"), Map.of(), "RBQ001")
                .pipeline()
                .name())
        .isEqualTo("RBQ001");
  }

  @Test
  void metaColumnsComeInFourForms() {
    assertThat(
            read("@metaColumnsTemplate=${OpType}, ${csn[scn]}"
                    + " ,${token.TK-HOST},${static[origin].erp.eu},")
                .target()
                .metaColumns())
        .containsExactly(
            new MetaColumn("optype", MetaColumn.Keyword.OP_TYPE, ""),
            new MetaColumn("scn", MetaColumn.Keyword.CSN, ""),
            new MetaColumn("TK_HOST", MetaColumn.Keyword.TOKEN, "TK-HOST"),
            new MetaColumn("origin", MetaColumn.Keyword.STATIC, "erp.eu"));
  }

  @Test
  void theMoreSpecificTablePatternWins() {
    TableRules rules =
        read(
                "trailbridge.table.*.*.labels=team=data,tier=low",
                "trailbridge.table.*.*.partitionBy=none",
                "trailbridge.table.*.*.type.price=numeric",
                "trailbridge.table.SHOP.ORDERS*.partitionBy=month(PLACED)",
                "trailbridge.table.shop.orders.partitionBy=PLACED",
                "trailbridge.table.SHOP.ORDERS.labels=tier=gold",
                "trailbridge.table.SHOP.ORDERS.clusterBy=none",
                "trailbridge.table.SHOP.ORDERS.type.PRICE=STRING",
                "trailbridge.table.SHOP.ORDERS.name.A=upper_a",
                "trailbridge.table.SHOP.ORDERS.name.a=lower_a")
            .tables();

    assertThat(rules.optionsFor("SHOP", "ORDERS"))
        .isEqualTo(
            new TableOptions(
                new TableOptions.ByTime("PLACED", "DAY"),
                List.of(),
                Map.of("team", "data", "tier", "gold"),
                null,
                false,
                Map.of("PRICE", ColumnType.STRING),
                Map.of("A", "upper_a", "a", "lower_a")));
    assertThat(rules.optionsFor("SHOP", "ORDERS_OLD").partitionBy())
        .isEqualTo(new TableOptions.ByTime("PLACED", "MONTH"));
    assertThat(rules.optionsFor("HR", "STAFF").partitionBy())
        .isEqualTo(new TableOptions.Unpartitioned());
  }
}
