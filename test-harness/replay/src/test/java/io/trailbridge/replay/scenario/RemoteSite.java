package io.trailbridge.replay.scenario;

import com.google.cloud.bigquery.BigQuery.DatasetDeleteOption;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FieldValue;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.TableResult;
import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.bigquery.Clients;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Ddl;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A corner of a project that is reached only through Google's clients. Every dataset gets a random
 * prefix, and closing removes those datasets and no others.
 */
final class RemoteSite implements Site, Warehouse, AutoCloseable {
  private static final String TABLE_OPTION = "trailbridge.table.";
  private static final Pattern DATASET =
      Pattern.compile("(?<=`)\\w+(?=\\.[^`]+`)|(?<=SCHEMA `)\\w+");

  private final String prefix =
      "trailbridge_test_" + UUID.randomUUID().toString().substring(0, 8) + "_";
  private final Set<String> datasets = ConcurrentHashMap.newKeySet();
  private final UnaryOperator<HandlerProperties> connection;
  private final Path journal;
  private final Clients clients;

  /** The connection adds the settings that say which project is meant, and how it is reached. */
  RemoteSite(UnaryOperator<HandlerProperties> connection, Path journal) {
    this.connection = connection;
    this.journal = journal;
    this.clients =
        Clients.open(
            connection
                .apply(HandlerProperties.minimal().forReplicat("test"))
                .settings()
                .connection());
  }

  Clients clients() {
    return clients;
  }

  String dataset(String name) {
    String own = prefix + name.replaceAll("\\W", "_");
    datasets.add(own);
    return own;
  }

  @Override
  public Warehouse warehouse() {
    return this;
  }

  @Override
  public Replay replay(HandlerProperties properties, Parameters parameters) {
    Replay replay =
        Replay.live(
            connection
                .apply(withOwnTableOptions(properties).withSetting("bucket", ""))
                .withSetting(
                    "datasetId", properties.setting("datasetId").map(this::dataset).orElse(""))
                .withSetting("stateDataset", dataset("state"))
                .withSetting("journalDirectory", journal.toString()));
    return (parameters == null ? replay : replay.parameters(parameters, _ -> {}))
        .mapping(Renamed::new);
  }

  @Override
  public Optional<Rows> query(String sql) {
    TableResult result;
    try {
      result = run(sql);
    } catch (BigQueryException e) {
      if (e.getCode() == 404 || "notFound".equals(e.getReason())) {
        return Optional.empty();
      }
      throw e;
    }
    List<Field> fields = result.getSchema().getFields();
    return Optional.of(
        new Rows(
            fields.stream().map(Field::getName).toList(),
            result
                .streamAll()
                .map(row ->
                    IntStream.range(0, fields.size())
                        .mapToObj(i -> text(fields.get(i), row.get(i)))
                        .toList())
                .toList()));
  }

  @Override
  public void execute(String sql) {
    run(sql);
  }

  @Override
  public void close() {
    try (clients) {
      datasets.forEach(
          dataset -> clients.bigQuery().delete(dataset, DatasetDeleteOption.deleteContents()));
    }
  }

  private HandlerProperties withOwnTableOptions(HandlerProperties properties) {
    HandlerProperties own = properties;
    for (Map.Entry<Object, Object> entry : properties.toProperties().entrySet()) {
      String key = entry.getKey().toString();
      if (key.startsWith(TABLE_OPTION)) {
        own =
            own.with(key, "")
                .with(
                    TABLE_OPTION + prefix + key.substring(TABLE_OPTION.length()),
                    entry.getValue().toString());
      }
    }
    return own;
  }

  private TableResult run(String sql) {
    try {
      return clients
          .bigQuery()
          .query(
              QueryJobConfiguration.of(
                  DATASET.matcher(sql).replaceAll(name -> dataset(name.group()))));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static String text(Field field, FieldValue value) {
    if (value.isNull()) {
      return null;
    }
    return field.getType().getStandardType() == StandardSQLTypeName.TIMESTAMP
        ? value.getTimestampInstant().toString()
        : value.getStringValue();
  }

  private final class Renamed implements Input {
    private final Input trail;

    Renamed(Input trail) {
      this.trail = trail;
    }

    @Override
    @MustBeClosed
    public Stream<TrailEvent> events() {
      return trail
          .events()
          .map(event ->
              switch (event) {
                case RowChange row ->
                    new RowChange(
                        row.table().withName(own(row.table().name())),
                        row.kind(),
                        row.position(),
                        row.commit(),
                        row.last(),
                        row.before(),
                        row.after(),
                        row.tokens());
                case Ddl ddl -> new Ddl(own(ddl.object()), ddl.text());
                case TrailEvent.Rollback _ -> event;
              });
    }

    private QualifiedName own(QualifiedName name) {
      return new QualifiedName("", dataset(name.schema()), name.table());
    }
  }
}
