package io.trailbridge.localbq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.Clustering;
import com.google.cloud.bigquery.EncryptionConfiguration;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.PolicyTags;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableInfo;
import com.google.cloud.bigquery.TimePartitioning;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TableTest {
  private static final TableId ID = TableId.of("p", "d", "t é");
  private static final Field KEY =
      Field.newBuilder("k", StandardSQLTypeName.INT64).setMode(Field.Mode.REQUIRED).build();
  private static final Field DAY = Field.of("day", StandardSQLTypeName.DATE);

  @RegisterExtension final Fixture f = new Fixture();

  private static TableInfo table(Field... fields) {
    return TableInfo.of(ID, StandardTableDefinition.of(Schema.of(fields)));
  }

  @Test
  void keepsWhatItWasGiven() {
    Field secret =
        Field.newBuilder("secret", StandardSQLTypeName.STRING)
            .setMaxLength(5L)
            .setCollation("und:ci")
            .setDefaultValueExpression("'x'")
            .setDescription("hidden")
            .setPolicyTags(PolicyTags.newBuilder().setNames(List.of("tag")).build())
            .build();
    StandardTableDefinition definition =
        StandardTableDefinition.newBuilder()
            .setSchema(Schema.of(KEY, DAY, secret))
            .setTimePartitioning(
                TimePartitioning.newBuilder(TimePartitioning.Type.MONTH).setField("day").build())
            .setClustering(Clustering.newBuilder().setFields(List.of("k")).build())
            .build();
    EncryptionConfiguration key = EncryptionConfiguration.newBuilder().setKmsKeyName("key").build();
    f.bigQuery.create(
        TableInfo.newBuilder(ID, definition)
            .setLabels(Map.of("a", "b"))
            .setRequirePartitionFilter(true)
            .setEncryptionConfiguration(key)
            .build());
    f.run("INSERT `p.d.t é` (k) VALUES (1)");

    Table table = f.bigQuery.getTable(ID).toBuilder().setDescription("patched").build().update();
    assertThat(table.<StandardTableDefinition>getDefinition())
        .usingRecursiveComparison()
        .comparingOnlyFields("schema", "timePartitioning", "clustering")
        .isEqualTo(definition);
    assertThat(
            List.of(
                table.getLabels(),
                table.getEncryptionConfiguration(),
                table.getNumRows(),
                table.getDescription()))
        .containsExactly(Map.of("a", "b"), key, BigInteger.ONE, "patched");
    assertThat(f.refusal("SELECT k FROM `d.t é`"))
        .contains("without a filter over column(s) 'day'");
    f.run(
        "ASSERT EXISTS (SELECT 1 FROM `d.t é` WHERE secret = 'X' AND (day IS NULL OR day IS NOT"
            + " NULL))");
    assertThat(f.bigQuery.testIamPermissions(ID, List.of("bigquery.tables.get")))
        .containsExactly("bigquery.tables.get");
  }

  @Test
  void aPatchOnlyAddsAndRelaxes() {
    f.bigQuery.create(table(KEY));

    assertThatThrownBy(() -> f.bigQuery.create(table(KEY))).hasMessageContaining("Already Exists");
    assertThatThrownBy(() -> f.bigQuery.update(table(DAY)))
        .hasMessageContaining("k is missing in new schema");
    assertThatThrownBy(() -> f.bigQuery.update(table(Field.of("k", StandardSQLTypeName.NUMERIC))))
        .hasMessageContaining("changed type");
    f.bigQuery.update(table(Field.of("k", StandardSQLTypeName.INT64), DAY));
    f.run("INSERT `d.t é` VALUES (NULL, '2024-01-01')");
    assertThat(f.bigQuery.delete(ID)).isTrue();
    assertThat(f.bigQuery.getTable(ID)).isNull();
  }

  @Test
  void tablesAndPartitionsExpireOnTheServicesClock() {
    f.local.clock().advance(Duration.ofDays(30));
    f.bigQuery.create(
        table(KEY).toBuilder()
            .setExpirationTime(System.currentTimeMillis() + Duration.ofDays(1).toMillis())
            .build());
    f.run(
        "CREATE TABLE d.days PARTITION BY day OPTIONS (partition_expiration_days = 2) AS SELECT"
            + " CURRENT_DATE() AS day");
    assertThat(f.bigQuery.listTables("d", BigQuery.TableListOption.pageSize(1)).iterateAll())
        .hasSize(2);
    assertThat(f.rows("SELECT COUNT(*) FROM d.days")).isEqualTo("[1]");

    f.local.clock().advance(Duration.ofDays(4));

    assertThat(f.local.tables()).containsExactly("p.d.days");
    assertThat(f.rows("SELECT COUNT(*) FROM d.days")).isEqualTo("[0]");
    assertThat(f.bigQuery.create(table(DAY)).getExpirationTime()).isNull();
  }

  @Test
  void alteringKeepsTheRows() {
    f.run(
        """
        CREATE TABLE d.t (a INT64 NOT NULL, b NUMERIC, c STRING) OPTIONS (labels = [('old', 'x')]);
        INSERT d.t VALUES (10, 1.5, 'gone');
        ALTER TABLE d.t ADD COLUMN IF NOT EXISTS A BOOL, ADD COLUMN e BYTES, ADD COLUMN f JSON;
        ALTER TABLE d.t ALTER COLUMN a SET DATA TYPE BIGNUMERIC;
        ALTER TABLE d.t ALTER COLUMN b SET DATA TYPE FLOAT64;
        ALTER TABLE d.t ALTER COLUMN a DROP NOT NULL;
        ALTER TABLE d.t RENAME COLUMN a TO z;
        ALTER TABLE d.t DROP COLUMN c;
        ALTER TABLE d.t ADD COLUMN c STRING;
        ALTER TABLE d.t SET OPTIONS (labels = [('new', 'y')]);
        ALTER TABLE d.t RENAME TO u;
        INSERT d.u (z) VALUES (NULL), (9);
        CREATE OR REPLACE TABLE d.v AS SELECT * FROM d.u;
        CREATE OR REPLACE TABLE d.v AS SELECT * EXCEPT (e, f) FROM d.v;
        DROP TABLE IF EXISTS d.t;
        """);

    assertThat(f.rows("SELECT * FROM d.v ORDER BY z"))
        .isEqualTo("[null, null, null] [9, null, null] [10, 1.5, null]");
    assertThat(f.bigQuery.getTable("d", "u").getLabels()).isEqualTo(Map.of("new", "y"));
    assertThat(f.local.tables()).containsExactly("p.d.u", "p.d.v");
  }

  @Test
  void refusesWhatBigQueryRefuses() {
    f.run("CREATE TABLE d.t (k INT64, s STRING(5), n NUMERIC) CLUSTER BY k");
    Map<String, String> refusals =
        Map.ofEntries(
            Map.entry("CREATE TABLE d.t (a INT64)", "Already Exists"),
            Map.entry("CREATE TABLE nowhere.t (a INT64)", "Not found: Dataset"),
            Map.entry("CREATE TABLE `d.a$b` (a INT64)", "Invalid table ID"),
            Map.entry("CREATE TABLE d.u (`a$` INT64)", "Invalid field name"),
            Map.entry("CREATE TABLE d.u (_partitiontime INT64)", "reserved prefix"),
            Map.entry("CREATE TABLE d.u (a INT64, A INT64)", "already exists"),
            Map.entry("CREATE TABLE d.u (a NUMERIC(39, 9))", "Invalid parameters"),
            Map.entry("CREATE TABLE d.u (a BYTES) CLUSTER BY a", "not supported for clustering"),
            Map.entry(
                "CREATE TABLE d.u (a INT, b INT, c INT, d INT, e INT) CLUSTER BY a, b, c, d, e",
                "Too many clustering"),
            Map.entry("CREATE TABLE d.u (a STRING) PARTITION BY a", "PARTITION BY expression"),
            Map.entry("CREATE TABLE d.u (a DATE) PARTITION BY DATE_TRUNC(a, HOUR)", "HOUR"),
            Map.entry("CREATE TABLE d.u (a INT64, PRIMARY KEY (a))", "NOT ENFORCED"),
            Map.entry(
                "CREATE TABLE d.u (a FLOAT64, PRIMARY KEY (a) NOT ENFORCED)",
                "not supported for primary key"),
            Map.entry("CREATE TABLE d.u (a INT64) OPTIONS (colour = 'red')", "Unknown option"),
            Map.entry("CREATE TABLE d.u (a INT64) OPTIONS (labels = [('Team', 'x')])", "Label key"),
            Map.entry("CREATE TABLE d.u AS SELECT ERROR('late') AS a", "late"),
            Map.entry("CREATE OR REPLACE TABLE d.t (k INT64)", "different partitioning spec"),
            Map.entry(
                "ALTER TABLE d.t ADD COLUMN a INT64, ADD COLUMN b INT64 NOT NULL",
                "required fields"),
            Map.entry("ALTER TABLE d.t RENAME COLUMN k TO j", "clustering"),
            Map.entry("ALTER TABLE d.t ALTER COLUMN n SET DATA TYPE STRING", "assignable"),
            Map.entry("ALTER TABLE d.t ALTER COLUMN s SET DATA TYPE STRING(4)", "assignable"));

    refusals.forEach((sql, message) -> {
      assertThat(f.refusal(sql)).as(sql).contains(message);
      f.local.clock().advance(Duration.ofMinutes(1));
    });

    assertThat(f.rows("SELECT table_name, column_name FROM d.INFORMATION_SCHEMA.COLUMNS"))
        .isEqualTo("[t, k] [t, s] [t, n]");
  }
}
