package io.trailbridge.merge;

import static java.util.Objects.requireNonNull;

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
  }

  List<String> statements() {
    return statements;
  }

  Update update() {
    Update update = new Update();
    if (shape != null) {
      update.put(Slot.SHAPE, table, shape);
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
    if (step instanceof Step.RenameColumn renamed) {
      rename(renamed);
    } else if (step instanceof Step.DropColumn dropped) {
      editColumns(columns ->
          columns.removeIf(
              column -> column.fromSource() && column.origin().equals(dropped.name())));
    } else if (!(step instanceof Step.DropTable)) {
      empty();
    }
    return Optional.empty();
  }

  private Optional<Step.Unknown> add(Step.AddColumn step) {
    SourceColumn column = step.column();
    String name = nameFor(column.name(), "");
    Layout layout = catalog.layout(table);
    // A table that was loaded after the DDL has the column, with its values.
    if (shape == null ? layout.has(name) : shape.sourceColumn(column.name()).isPresent()) {
      return Optional.empty();
    }
    ColumnType natural = Blueprint.typeOf(column, options, settings);
    ColumnType type = layout.has(name) ? layout.typeOf(name) : natural;
    String literal;
    try {
      literal = literal(step, type);
    } catch (Misfit misfit) {
      return Optional.of(
          new Step.Unknown(
              "the default of column " + column.name() + " " + misfit.getMessage(),
              "ALTER TABLE %1$s ADD COLUMN <column> STRING; UPDATE %1$s SET <column> = <value>"
                  + " WHERE TRUE;"));
    }
    if (!layout.has(name) && !settings.target().enableAlter()) {
      throw Targets.alterForbidden(table, "ADD COLUMN " + Sql.name(name) + " " + type, settings);
    }
    for (TableRef target : tables()) {
      // A column of that name may have been dropped at the source, and still have its values here.
      boolean stale = catalog.layout(target).has(name);
      Layout altered =
          stale ? catalog.layout(target) : catalog.addColumns(target, Map.of(name, type));
      if (stale || step.value() != null) {
        String rows =
            target.equals(table)
                ? "TRUE"
                : "t." + Sql.name(requireNonNull(shape).nameOf(OwnColumn.IS_CURRENT));
        statements.add(TableSql.update(altered, name, literal, rows));
      }
    }
    boolean findsRows = shape != null && shape.keyless();
    editColumns(columns ->
        columns.add(
            new Shape.Column(name, type, column.name(), column.type(), natural, findsRows)));
    return Optional.empty();
  }

  private void rename(Step.RenameColumn step) {
    Optional<Shape.Column> known =
        Optional.ofNullable(shape).flatMap(found -> found.sourceColumn(step.from()));
    if (shape != null && known.isEmpty()) {
      return;
    }
    String from = known.map(Shape.Column::name).orElse(Names.column(step.from(), options));
    String to = nameFor(step.to(), step.from());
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
      String aside =
          Stream.iterate(to + "_dropped", name -> name + "_")
              .filter(name -> !layout.has(name))
              .findFirst()
              .orElseThrow();
      rename(layout, to, aside);
    }
    if (layout.isArrangedBy(from)) {
      throw new Fault(
          Fault.Kind.SCHEMA_CHANGE,
          ("Column %s of %s is now %s, but BigQuery cannot rename a cluster or partition column."
               + " Keep the old name with %s=%1$s. Or rebuild the table, then start Replicat again"
               + " %s")
              .formatted(
                  from,
                  target,
                  to,
                  Names.setting(source, "name." + to),
                  TableSql.rebuildWith(catalog.layout(target), from, to, layout.typeOf(from))));
    }
    if (!settings.target().enableAlter()) {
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

  private String literal(Step.AddColumn step, ColumnType type) {
    String value = step.value();
    if (value == null) {
      return "NULL";
    }
    Rounding rounding = settings.values().adjustScale() ? Rounding.allowed() : Rounding.NEVER;
    ValueWriter writer =
        new ValueWriter(
            0, step.column(), type, Limits.NONE, rounding, settings.values().sourceTimeZone());
    Bytes field = new Bytes();
    if (step.column().type() == SourceColumn.Type.BINARY) {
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
