package io.trailbridge.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Fields;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import io.trailbridge.ddl.Step;
import io.trailbridge.pipeline.Services;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.schema.Types;
import io.trailbridge.state.Slot;
import io.trailbridge.state.Update;
import io.trailbridge.table.Catalog;
import io.trailbridge.table.Ownership;
import io.trailbridge.table.TableSql;
import io.trailbridge.table.Targets;
import io.trailbridge.value.Limits;
import io.trailbridge.value.Misfit;
import io.trailbridge.value.Rounding;
import io.trailbridge.value.ValueWriter;
import io.trailbridge.value.Values;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one DDL statement's steps. Columns are altered at once, since a transaction cannot do
 * that; changes to rows are gathered, to commit with the record of the statement.
 */
final class TableAlteration {
  private final Services services;
  private final Settings settings;
  private final Catalog catalog;
  private final SourceName source;
  private final TableRef table;
  private final TableOptions options;
  private final long clock;
  private final List<String> statements = new ArrayList<>();
  private final Map<String, String> spareNames = new HashMap<>();

  /** Null for a table that was loaded, and has had no change from this pipeline. */
  private @Nullable Shape shape;

  TableAlteration(Services services, SourceName source, TableRef table, long clock) {
    this.services = services;
    this.settings = services.settings();
    this.catalog = services.targets().catalog();
    this.source = source;
    this.table = table;
    this.options = settings.tables().optionsFor(source.schema(), source.table());
    this.clock = clock;
    this.shape = services.state().get(Slot.SHAPE, table).orElse(null);
    services
        .state()
        .get(Slot.DROPPED, table)
        .ifPresent(found -> spareNames.putAll(found.spareNames()));
  }

  List<String> statements() {
    return statements;
  }

  Update update() {
    Update update = new Update();
    if (shape != null) {
      update.put(Slot.SHAPE, table, shape);
    }
    if (!spareNames.isEmpty()) {
      update.put(Slot.DROPPED, table, new Slot.DroppedColumns(spareNames));
    }
    Slot.Progress progress = services.state().progress();
    return update.put(
        Slot.PROGRESS,
        new Slot.Progress(
            progress.head(), progress.journal(), progress.frame(), progress.offset(), clock));
  }

  /** Takes a step, or tells why it is left to a person. */
  Optional<Step.Unknown> take(Step step) {
    if (step instanceof Step.Unknown unknown) {
      return Optional.of(unknown);
    }
    Layout layout = catalog.layout(table);
    services.targets().ownership().check(layout, Blueprint.Role.MIRROR);
    if (Ownership.label(layout, Ownership.ROLE).equals(Ownership.NONE)) {
      return Optional.of(
          new Step.Unknown(
              "no pipeline has written that table yet",
              "ALTER TABLE %s <the same change, if this is its mirror>;"));
    }
    if (step instanceof Step.AddColumn added) {
      return add(added);
    }
    if (step instanceof Step.FillColumn filled) {
      return Optional.of(
          fillByHand(
              filled.name(),
              "the trail does not tell what column %s holds in the rows that exist"
                  .formatted(filled.name())));
    }
    if (step instanceof Step.AddUntypedColumn added) {
      if (!isKnown(added.name())) {
        makeWayFor(nameFor(added.name(), ""));
      }
    } else if (step instanceof Step.ResizeNumber resized) {
      resize(resized.column());
    } else if (step instanceof Step.RenameColumn renamed) {
      rename(renamed);
    } else if (step instanceof Step.DropColumn dropped) {
      drop(dropped.name());
    } else if (!(step instanceof Step.DropTable)) {
      empty();
    }
    return Optional.empty();
  }

  private Optional<Step.Unknown> add(Step.AddColumn step) {
    SourceColumn column = step.column();
    if (isKnown(column.name())) {
      return Optional.empty();
    }
    String name = nameFor(column.name(), "");
    makeWayFor(name);
    Layout layout = catalog.layout(table);
    ColumnType natural = Blueprint.typeOf(column, options, settings);
    ColumnType type = layout.has(name) ? layout.typeOf(name) : natural;
    if (!layout.has(name) && !settings.target().enableAlter()) {
      throw Targets.alterForbidden(table, "ADD COLUMN " + Sql.name(name) + " " + type, settings);
    }
    for (TableRef target : tables()) {
      if (!catalog.layout(target).has(name)) {
        Layout unused = catalog.addColumns(target, Map.of(name, type));
      }
    }
    boolean findsRows = shape != null && shape.keyless();
    editColumns(columns ->
        columns.add(
            new Shape.Column(name, type, column.name(), column.type(), natural, findsRows)));
    String value = step.value();
    try {
      if (value != null) {
        statements.addAll(fill(name, literal(column, value, type)));
      }
      return Optional.empty();
    } catch (Misfit misfit) {
      return Optional.of(
          fillByHand(
              column.name(), "the default of column " + column.name() + " " + misfit.getMessage()));
    }
  }

  /** A table that was loaded after the DDL has the column, with its values. */
  private boolean isKnown(String column) {
    return shape == null
        ? catalog.layout(table).has(nameFor(column, ""))
            && !spareNames.containsKey(Names.folded(nameFor(column, "")))
        : shape.sourceColumn(column).isPresent();
  }

  /** Sets a column in the mirror's rows and in their current versions. */
  private List<String> fill(String name, String value) {
    return tables().stream()
        .map(target ->
            TableSql.update(
                catalog.layout(target),
                name,
                value,
                target.equals(table)
                    ? "TRUE"
                    : "t." + Sql.name(requireNonNull(shape).nameOf(OwnColumn.IS_CURRENT))))
        .toList();
  }

  private Step.Unknown fillByHand(String column, String why) {
    String name = nameFor(column, "");
    Stream<String> additions =
        tables().stream()
            .filter(target -> !catalog.layout(target).has(name))
            .map(target ->
                "ALTER TABLE %s ADD COLUMN %s STRING".formatted(Sql.table(target), Sql.name(name)));
    String remedy =
        Stream.concat(additions, fill(name, "<value>").stream()).collect(joining(";\n  ", "", ";"));
    return new Step.Unknown(why, remedy.replace("%", "%%"));
  }

  /** With a shape to compare, the next metadata shows the change. Without, only the DDL does. */
  private void resize(SourceColumn column) {
    String name = Names.column(column.name(), options);
    ColumnType type = Blueprint.typeOf(column, options, settings);
    Layout layout = catalog.layout(table);
    if (shape == null
        && settings.target().enableAlter()
        && layout.has(name)
        && Types.widens(layout.typeOf(name), type)) {
      boolean unused = catalog.tryToWiden(table, name, type);
    }
  }

  /** The spare name is chosen now, so that after a crash it tells whether the column has moved. */
  private void drop(String column) {
    Optional<Shape.Column> known =
        Optional.ofNullable(shape).flatMap(found -> found.sourceColumn(column));
    String name = known.map(Shape.Column::name).orElse(Names.column(column, options));
    if (known.isPresent() || shape == null) {
      spareNames.put(Names.folded(name), spareName(name));
    }
    known.ifPresent(old -> editColumns(columns -> columns.remove(old)));
  }

  /** A dropped column's values and type have nothing to do with a new column of its name. */
  private void makeWayFor(String name) {
    String spare = spareNames.remove(Names.folded(name));
    for (TableRef target : tables()) {
      Layout layout = catalog.layout(target);
      if (spare != null && layout.has(name) && !layout.has(spare)) {
        rename(layout, name, spare);
      }
    }
  }

  private String spareName(String name) {
    return Stream.iterate(name + "_dropped", spare -> spare + "_")
        .filter(spare -> tables().stream().noneMatch(target -> catalog.layout(target).has(spare)))
        .findFirst()
        .orElseThrow();
  }

  private void rename(Step.RenameColumn step) {
    Optional<Shape.Column> known =
        Optional.ofNullable(shape).flatMap(found -> found.sourceColumn(step.from()));
    if (shape != null && known.isEmpty()) {
      return;
    }
    String from = known.map(Shape.Column::name).orElse(Names.column(step.from(), options));
    String to = nameFor(step.to(), step.from());
    makeWayFor(to);
    for (TableRef target : tables()) {
      Layout layout = catalog.layout(target);
      if (layout.has(from) && !from.equalsIgnoreCase(to)) {
        rename(layout, from, to);
      }
    }
    known.ifPresent(old ->
        editColumns(columns ->
            columns.set(
                columns.indexOf(old),
                new Shape.Column(
                    to, old.type(), step.to(), old.family(), old.declared(), old.key()))));
  }

  private void rename(Layout layout, String from, String to) {
    TableRef target = layout.table();
    if (layout.has(to)) {
      rename(layout, to, spareName(to));
    }
    if (layout.isArrangedBy(from)) {
      boolean isDropped = to.startsWith(from + "_dropped");
      throw new Fault(
          Fault.Kind.SCHEMA_CHANGE,
          ("Column %s of %s must become %s, but BigQuery cannot rename a cluster or partition"
                  + " column. %s the table, then start Replicat again %s")
              .formatted(
                  from,
                  target,
                  to,
                  isDropped
                      ? "Rebuild"
                      : "Keep the old name with %s=%s. Or rebuild"
                          .formatted(Names.setting(source, "name." + to), from),
                  TableSql.rebuildWith(catalog.layout(target), from, to, layout.typeOf(from))));
    }
    if (target.equals(table) && !settings.target().enableAlter()) {
      throw Targets.alterForbidden(
          target, "RENAME COLUMN " + Sql.name(from) + " TO " + Sql.name(to), settings);
    }
    Layout unused = catalog.renameColumn(target, from, to);
  }

  /** For a truncate that came as DDL, and for a table that is created again. */
  private void empty() {
    Shape known = shape != null ? shape : new Shape(table, source, List.of(), true, Map.of());
    statements.add(MirrorSql.truncate(known, catalog.layout(table)));
    tables().stream()
        .skip(1)
        .forEach(history ->
            statements.add(new HistorySql(known, catalog.layout(history)).endAll(clock)));
  }

  /**
   * The target name of a source column, which must not be that of any column but the one it
   * replaces.
   */
  private String nameFor(String column, String replaced) {
    return shape == null
        ? Names.column(column, options)
        : Blueprint.nameAmong(shape, column, replaced, options);
  }

  private String literal(SourceColumn column, String value, ColumnType type) {
    Rounding rounding = settings.values().adjustScale() ? Rounding.allowed() : Rounding.NEVER;
    ValueWriter writer =
        new ValueWriter(0, column, type, Limits.NONE, rounding, settings.values().sourceTimeZone());
    Bytes field = new Bytes();
    if (column.type() == SourceColumn.Type.BINARY) {
      writer.write(Base64.getDecoder().decode(value), field);
    } else {
      writer.write(value, field);
    }
    return Sql.literal(type, Values.text(type, new Fields().over(field)));
  }

  /** The mirror, and then its history table if it has one. */
  private List<TableRef> tables() {
    TableRef history = Names.history(table);
    return shape != null && shape.keepsHistory() && catalog.find(history).isPresent()
        ? List.of(table, history)
        : List.of(table);
  }

  private void editColumns(Consumer<List<Shape.Column>> edit) {
    if (shape != null) {
      List<Shape.Column> columns = new ArrayList<>(shape.columns());
      edit.accept(columns);
      shape = shape.withColumns(columns);
    }
  }
}
