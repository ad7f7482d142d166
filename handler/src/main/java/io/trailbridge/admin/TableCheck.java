package io.trailbridge.admin;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.bigquery.Google;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.SourceTable;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Catalog;
import io.trailbridge.table.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Foresees what the handler will do at one table's first change. It writes nothing. */
final class TableCheck {
  private final Settings settings;
  private final Google google;
  private final StateTable state;
  private final Targets targets;

  private final SourceTable source;
  private final List<Finding> findings = new ArrayList<>();
  private final List<TableReport.Column> columns = new ArrayList<>();
  private String plan = "";

  TableCheck(
      Settings settings, Google google, StateTable state, Targets targets, SourceTable source) {

    this.settings = settings;
    this.google = google;
    this.state = state;
    this.targets = targets;

    this.source = source;
  }

  /** Checks the table. The map holds the source of each target so far, and gains this one's. */
  TableReport run(Map<TableRef, SourceName> taken) {
    Finding.guard(findings, () -> examine(taken));
    return new TableReport(source.name(), plan, columns, findings);
  }

  private void examine(Map<TableRef, SourceName> taken) {
    TableRef table = targets.nameOf(source.name());
    SourceName other = taken.putIfAbsent(table, source.name());
    if (other != null) {
      problem(
          "%s would be %s too. Give one of them another TARGET in the parameter file."
              .formatted(other, table));
    }
    Blueprint blueprint =
        Blueprint.of(source, table, settings, state.get(Slot.SHAPE, table).orElse(null));
    Optional<Layout> found = targets.catalog().find(table);
    RowEncoder encoder = targets.preview(blueprint);
    describe(blueprint, encoder, found);
    checkLocation(blueprint);
    noteRisks(blueprint, encoder);
    if (found.isPresent()) {
      checkExisting(blueprint, encoder.shape(), found.get());
    } else {
      checkNew(blueprint);
    }
  }

  private void describe(Blueprint blueprint, RowEncoder encoder, Optional<Layout> found) {
    Layout layout = encoder.layout();
    Shape shape = encoder.shape();
    plan =
        "%s (%s); %s; %s; %s"
            .formatted(
                layout.table(),
                found.isPresent() ? "exists" : "new",
                shape.keyless() ? "no key" : "key " + String.join(", ", shape.keyNames()),
                partitions(layout),
                layout.clusterBy().isEmpty()
                    ? "not clustered"
                    : "clustered by " + String.join(", ", layout.clusterBy()));
    for (Shape.Column column : shape.columns()) {
      String remark =
          column.type() == column.declared() ? "" : "a new table would have " + column.declared();
      columns.add(
          new TableReport.Column(
              column.fromSource() ? column.origin() : "",
              column.name(),
              column.type(),
              isAdded(found, column.name()) ? "to be added" : remark));
    }
    blueprint
        .ownHere()
        .forEach((own, name) ->
            columns.add(
                new TableReport.Column(
                    "", name, own.type(), isAdded(found, name) ? "to be added" : "")));
  }

  private static boolean isAdded(Optional<Layout> found, String column) {
    return found.filter(layout -> !layout.has(column)).isPresent();
  }

  private static String partitions(Layout layout) {
    if (layout.partitioning() instanceof TableOptions.ByTime time) {
      return "partitioned by "
          + time.unit().toLowerCase(Locale.ROOT)
          + " of "
          + requireNonNullElse(time.column(), "ingestion");
    }
    return layout
        .partitionColumn()
        .map(column -> "partitioned by ranges of " + column)
        .orElse("not partitioned");
  }

  private void checkLocation(Blueprint blueprint) {
    TableRef table = blueprint.table();
    Optional<String> location = google.datasets().locationOf(table);
    Optional<String> home =
        google
            .datasets()
            .locationOf(state.table())
            .or(() -> Optional.ofNullable(settings.target().location()));
    if (location.isEmpty() && !settings.target().createDataset()) {
      problem(
          "The dataset "
              + table.dataset()
              + " does not exist, and createDataset is false. Create it.");
    } else if (isMirror(blueprint)
        && location.isPresent()
        && home.filter(place -> !place.equalsIgnoreCase(location.get())).isPresent()) {
      problem(
          "Its dataset is in %s, but the pipeline's state is in %s. A mirror must be where its state is."
              .formatted(location.get(), home.get()));
    }
  }

  private void checkNew(Blueprint blueprint) {
    if (state.get(Slot.TABLE, blueprint.table()).isPresent()) {
      throw Catalog.gone(blueprint.table());
    }
    targets.requireCreatable(blueprint);
    targets.access().requireCreatable(blueprint.table());
  }

  private void checkExisting(Blueprint blueprint, Shape shape, Layout found) {
    Finding.guard(findings, () -> targets.access().requireWritable(found.table()));
    List<String> missing =
        shape.columns().stream()
            .filter(Shape.Column::fromSource)
            .map(Shape.Column::name)
            .filter(name -> !found.has(name))
            .toList();
    if (!missing.isEmpty() && !settings.target().enableAlter()) {
      problem(
          "The table lacks %s, and enableAlter is false. Add the columns, or set it to true."
              .formatted(String.join(", ", missing)));
    }
    Layout wanted = blueprint.layout();
    TableOptions options = blueprint.options();
    if ((options.partitionBy() != null && !wanted.partitioning().equals(found.partitioning()))
        || (options.clusterBy() != null && !wanted.clusterBy().equals(found.clusterBy()))) {
      note("The table keeps its layout: partitionBy and clusterBy apply only to a new one.");
    }
    blueprint.columns().stream()
        .filter(column ->
            column.forced()
                && found.column(column.name()).filter(is -> is.type() != column.type()).isPresent())
        .forEach(column ->
            note(
                "Column %s must become %s. Where BigQuery cannot do that in place, Replicat stops with the statements to run."
                    .formatted(column.name(), column.type())));
    if (isMirror(blueprint) && found.columns().values().stream().anyMatch(Layout.Column::tagged)) {
      note(
          "Some columns have policy tags. A merge reads them, so it needs the Fine-Grained Reader"
              + " role.");
    }
    targets.ownership().check(found, blueprint.role());
    if (isMirror(blueprint)
        && !shape.keyless()
        && found.hasRows()
        && !targets.ownership().owns(found)
        && shape.keyNames().stream().allMatch(found::has)) {
      targets.requireUniqueKeys(shape, found);
    }
  }

  private void noteRisks(Blueprint blueprint, RowEncoder encoder) {
    Shape shape = encoder.shape();
    if (isMirror(blueprint) && shape.keyless()) {
      note(
          "Without a key, each merge that updates or deletes reads the whole table, and the source"
              + " must log all columns. KEYCOLS can name a key.");
    } else if (isMirror(blueprint)
        && encoder.layout().clusterBy().stream().limit(1).noneMatch(shape.keyNames()::contains)) {
      note("The table is not clustered by its key, so a merge may read, and bill, all of it.");
    }
    List<String> unbounded =
        shape.columns().stream()
            .filter(column ->
                column.family() == SourceColumn.Type.NUMBER && column.type() != ColumnType.STRING)
            .map(Shape.Column::origin)
            .toList();
    if (!unbounded.isEmpty()
        && !settings.values().adjustScale()
        && !settings.values().mapLargeNumbersAsStrings()) {
      note(
          "Without a declared precision, a value of %s may not fit, and would stop Replicat. See adjustScale and %s."
              .formatted(
                  String.join(", ", unbounded), Names.setting(source.name(), "type.COLUMN")));
    }
  }

  private static boolean isMirror(Blueprint blueprint) {
    return blueprint.role() == Blueprint.Role.MIRROR;
  }

  private void note(String text) {
    findings.add(Finding.note(text));
  }

  private void problem(String text) {
    findings.add(Finding.problem(text));
  }
}
