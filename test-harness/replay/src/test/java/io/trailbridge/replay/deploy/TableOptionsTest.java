package io.trailbridge.replay.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.PolicyTags;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.Table;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableInfo;
import com.google.cloud.bigquery.TimePartitioning;
import io.trailbridge.bigquery.Clients;
import io.trailbridge.localbq.Decision;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableOptionsTest extends OnLocalBigQuery {
  private static final String OPTION = "trailbridge.table.SHOP.ORDERS.";
  private static final String KEY = "projects/p/locations/us/keyRings/r/cryptoKeys/";
  private static final String ORDERS =
      """
      CREATE TABLE shop.orders (id NUMBER(9) PRIMARY KEY, buyer VARCHAR2(20), placed DATE);
      INSERT INTO shop.orders VALUES (1, 'Ann', DATE '2024-02-29');
      """;

  @Test
  void aMirrorIsClusteredByItsKey() {
    mirror.replay(ORDERS);

    assertThat(definition().getClustering().getFields()).containsExactly("ID");
    assertThat(definition().getTimePartitioning()).isNull();
  }

  @Test
  void anAuditTableIsPartitionedByIngestionDay() {
    audit.replay(ORDERS);

    assertThat(definition().getTimePartitioning())
        .extracting(TimePartitioning::getType, TimePartitioning::getField)
        .containsExactly(TimePartitioning.Type.DAY, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void optionsShapeANewTable(String auditLogMode) {
    mirror
        .with("auditLogMode", auditLogMode)
        .with(OPTION + "partitionBy", "month(placed)")
        .with(OPTION + "clusterBy", "buyer, id")
        .with(OPTION + "name.BUYER", "customer")
        .with(OPTION + "labels", "tier=gold")
        .with("trailbridge.table.*.*.labels", "team=data")
        .replay(ORDERS);

    assertThat(definition().getTimePartitioning())
        .extracting(TimePartitioning::getType, TimePartitioning::getField)
        .containsExactly(TimePartitioning.Type.MONTH, "PLACED");
    assertThat(definition().getClustering().getFields()).containsExactly("customer", "ID");
    assertThat(mirror.table("SHOP", "ORDERS").getLabels())
        .containsEntry("tier", "gold")
        .containsEntry("team", "data");
    assertThat(mirror.rows("SELECT customer FROM SHOP.ORDERS")).containsExactly("Ann");
  }

  @Test
  void rangesAndNoClusteringCanBeAskedFor() {
    mirror
        .with(OPTION + "partitionBy", "RANGE(ID, 0, 1000, 10)")
        .with(OPTION + "clusterBy", "none")
        .replay(ORDERS);

    assertThat(definition().getRangePartitioning().getRange().getInterval()).isEqualTo(10);
    assertThat(definition().getClustering()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"partitionBy, BUYER", "partitionBy, MISSING", "clusterBy, MISSING"})
  void anImpossibleLayoutNamesItsSetting(String option, String column) {
    assertThatThrownBy(() -> mirror.with(OPTION + option, column).replay(ORDERS))
        .hasMessageContaining(column)
        .hasMessageContaining(option);
  }

  @Test
  void everyTableThatHoldsRowsHasTheKey() {
    Map<String, String> keys = new ConcurrentHashMap<>();
    AtomicBoolean looking = new AtomicBoolean();
    bigQuery.setInterceptor(request -> {
      if (request.sql() != null
          && request.sql().contains("SHOP.ORDERS")
          && looking.compareAndSet(false, true)) {
        bigQuery.tables().stream()
            .map(name -> name.split("\\.", 3))
            .forEach(name -> keys.put(name[2], keyOf(mirror.table(name[1], name[2]))));
      }
      return Decision.PROCEED;
    });

    mirror.with("kmsKey", KEY + "all").with(OPTION + "kmsKey", KEY + "orders").replay(ORDERS);

    assertThat(keys.remove("RBQ_state")).isEqualTo(KEY + "all");
    assertThat(keys)
        .as("the mirror and its staging table")
        .hasSize(2)
        .allSatisfy((_, key) -> assertThat(key).isEqualTo(KEY + "orders"));
  }

  @Test
  void aUsersTableKeepsItsLayoutDescriptionsAndPolicyTags() {
    Field buyer =
        Field.newBuilder("BUYER", StandardSQLTypeName.STRING)
            .setDescription("Who pays")
            .setPolicyTags(
                PolicyTags.newBuilder()
                    .setNames(List.of("projects/p/locations/us/taxonomies/1/policyTags/2"))
                    .build())
            .build();
    bigQuery.execute("CREATE SCHEMA `my-project`.SHOP");
    try (Clients clients = Clients.open(mirror.settings().connection())) {
      clients
          .bigQuery()
          .create(
              TableInfo.newBuilder(
                      TableId.of("SHOP", "ORDERS"),
                      StandardTableDefinition.of(
                          Schema.of(Field.of("ID", StandardSQLTypeName.NUMERIC), buyer)))
                  .setDescription("Orders")
                  .setLabels(Map.of("mine", "yes"))
                  .build());
    }

    mirror.with(OPTION + "partitionBy", "PLACED").replay(ORDERS);

    assertThat(mirror.rows("SELECT * FROM SHOP.ORDERS"))
        .containsExactly("1 Ann 2024-02-29T00:00:00");
    assertThat(mirror.table("SHOP", "ORDERS").getDescription()).isEqualTo("Orders");
    assertThat(mirror.table("SHOP", "ORDERS").getLabels()).containsEntry("mine", "yes");
    assertThat(definition().getSchema().getFields().get("BUYER"))
        .extracting(Field::getDescription, Field::getPolicyTags)
        .containsExactly("Who pays", buyer.getPolicyTags());
    assertThat(definition())
        .extracting(
            StandardTableDefinition::getTimePartitioning, StandardTableDefinition::getClustering)
        .containsOnlyNulls();
  }

  private static String keyOf(Table table) {
    return table.getEncryptionConfiguration() == null
        ? "none"
        : table.getEncryptionConfiguration().getKmsKeyName();
  }

  private StandardTableDefinition definition() {
    return mirror.table("SHOP", "ORDERS").getDefinition();
  }
}
