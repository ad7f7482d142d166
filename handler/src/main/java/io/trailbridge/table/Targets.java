package io.trailbridge.table;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.Rejects;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.schema.Types;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the table for a source ready to be written, and gives the encoder that fits it. */
public final class Targets {
  private final Google google;
  private final Settings settings;
  private final TableRef stateTable;
  private final Catalog catalog;
  private final Ownership ownership;
  private final Access access;

  public Targets(Google google, Settings settings, TableRef stateTable) {
    this.google = google;
    this.settings = settings;
    this.stateTable = stateTable;
    this.catalog = new Catalog(google);
    this.access = new Access(google, settings.pipeline());
    this.ownership = new Ownership(settings.pipeline(), stateTable);
  }

  public Catalog catalog() {
    return catalog;
  }

  public Ownership ownership() {
    return ownership;
  }

  public Access access() {
    return access;
  }

  public TableRef nameOf(SourceName source) {
    return Names.table(source, google.clients().project(), settings);
  }

  /**
   * Creates or alters a table, and claims it.
   *
   * @param previous the shape that this pipeline last wrote to it
   * @param settle waits for the writes that are under way
   */
  public RowEncoder prepare(Blueprint blueprint, @Nullable Shape previous, Runnable settle) {
    TableRef table = blueprint.table();
    Map<String, String> labels = ownership.labels(blueprint.role());
    requireLocation(blueprint);
    Optional<Layout> existing = catalog.find(table);
    if (existing.isPresent()) {
      access.requireWritable(table);
    }
    Layout found = existing.orElseGet(() -> create(blueprint, labels));
    ownership.check(found, blueprint.role());
    Blueprint fitted =
        new Evolution(google, catalog, settings, blueprint, previous, settle).apply();
    RowEncoder encoder = new RowEncoder(fitted, catalog.layout(table), settings);
    Shape shape = encoder.shape();
    if (blueprint.role() == Blueprint.Role.MIRROR && !shape.keyless()) {
      boolean newKey =
          previous != null && (previous.keyless() || !previous.keyNames().equals(shape.keyNames()));
      if (newKey || (!ownership.owns(found) && found.hasRows())) {
        settle.run();
        requireUniqueKeys(shape, encoder.layout());
      }
    }
    if (!found.labels().entrySet().containsAll(labels.entrySet())) {
      ownership.check(catalog.label(table, labels), blueprint.role());
    }
    return encoder;
  }

  /** The encoder that {@link #prepare} would give, with nothing in BigQuery changed. */
  public RowEncoder preview(Blueprint blueprint) {
    Layout wanted = blueprint.layout();
    Optional<Layout> found = catalog.find(blueprint.table());
    Layout layout = found.orElse(wanted);
    Map<String, Layout.Column> columns = new LinkedHashMap<>(layout.columns());
    wanted.columns().forEach(columns::putIfAbsent);
    blueprint.columns().stream()
        .filter(Blueprint.Column::forced)
        .forEach(column ->
            columns.put(
                Names.folded(column.name()), Layout.Column.plain(column.name(), column.type())));
    return new RowEncoder(blueprint, layout.withColumns(columns), settings);
  }

  /** A new encoder for the rejects table, which is created if need be. */
  public RowEncoder rejects(TableRef table) {
    Blueprint blueprint = Rejects.blueprint(table, settings);
    Layout layout =
        catalog
            .find(table)
            .orElseGet(
                () -> catalog.create(blueprint.layout(), Map.of(), settings.target().kmsKey()));
    return new RowEncoder(blueprint, layout, settings);
  }

  /** The stop for a change that {@code enableAlter=false} forbids. */
  public static Fault alterForbidden(TableRef table, String action, Settings settings) {
    return new Fault(
        Fault.Kind.SCHEMA_CHANGE,
        "The source of %s has changed, and %senableAlter is false. Set it to true, or run:\n  ALTER TABLE %s %s;"
            .formatted(table, settings.pipeline().keyPrefix(), Sql.table(table), action));
  }

  /** One transaction cannot span locations, so a mirror must be where its state is. */
  private void requireLocation(Blueprint blueprint) {
    String home = google.datasets().locationOf(stateTable).orElseThrow();
    String location =
        google
            .datasets()
            .ensure(blueprint.table(), requireNonNullElse(settings.target().location(), home));
    if (blueprint.role() != Blueprint.Role.AUDIT && !location.equalsIgnoreCase(home)) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          ("Mirror %1$s is in %2$s, but this pipeline's state is in %3$s. Give the table a pipeline"
                  + " of its own, with %4$slocation=%2$s and another %4$sstateDataset.")
              .formatted(blueprint.table(), location, home, settings.pipeline().keyPrefix()));
    }
  }

  /** Refuses a new table that the settings forbid, or lay out as BigQuery cannot. */
  public void requireCreatable(Blueprint blueprint) {
    if (!settings.target().createTable()) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          "Table %s does not exist, and createTable is false. Create it."
              .formatted(blueprint.table()));
    }
    Layout wanted = blueprint.layout();
    Set<ColumnType> partitions =
        wanted.partitioning() instanceof TableOptions.ByRange
            ? Set.of(ColumnType.INT64)
            : Set.of(ColumnType.DATE, ColumnType.DATETIME, ColumnType.TIMESTAMP);
    wanted
        .partitionColumn()
        .ifPresent(column -> requireType(blueprint, "partitionBy", column, partitions::contains));
    wanted
        .clusterBy()
        .forEach(column -> requireType(blueprint, "clusterBy", column, Types::canCluster));
  }

  private static void requireType(
      Blueprint blueprint, String option, String column, Predicate<ColumnType> allowed) {
    ColumnType type = blueprint.layout().typeOf(column);
    if (!allowed.test(type)) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          "Column %s of %s is %s, which BigQuery cannot use as %s asks. Name another column, or set its type."
              .formatted(
                  column, blueprint.table(), type, Names.setting(blueprint.source(), option)));
    }
  }

  private Layout create(Blueprint blueprint, Map<String, String> ownLabels) {
    requireCreatable(blueprint);
    Layout wanted = blueprint.layout();
    Map<String, String> labels = new HashMap<>(wanted.labels());
    labels.putAll(ownLabels);
    return catalog.create(
        wanted, labels, wanted.kmsKey() != null ? wanted.kmsKey() : settings.target().kmsKey());
  }

  /** Refuses a table that has two rows under one key. */
  public void requireUniqueKeys(Shape shape, Layout layout) {
    boolean deletesWouldLookAlive =
        Ownership.label(layout, Ownership.ROLE).equals(Ownership.NONE)
            && TableSql.marksDeletes(layout, shape)
            && !shape.keepsDeletedRows();
    String sql =
        "SELECT COUNT(*) AS copies FROM %s AS t WHERE %s GROUP BY %s HAVING COUNT(*) > 1%s LIMIT 1"
            .formatted(
                Sql.table(shape.table()),
                TableSql.everyRow(layout, "t"),
                shape.keyNames().stream().map(name -> "t." + Sql.name(name)).collect(joining(", ")),
                deletesWouldLookAlive ? " OR COUNTIF(t.deleted) > 0" : "");
    if (!google.jobs().query("check the keys of " + shape.table(), shape.table(), sql).isEmpty()) {
      throw new Fault(
          Fault.Kind.DUPLICATE_KEYS,
          "Table %s has duplicate rows for its key %s%s, so it cannot be a mirror. Clean it, then start Replicat again %s"
              .formatted(
                  shape.table(),
                  shape.keyNames(),
                  deletesWouldLookAlive ? ", or rows marked deleted" : "",
                  TableSql.deduplicate(layout, shape)));
    }
  }
}
