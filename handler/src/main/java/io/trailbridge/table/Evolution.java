package io.trailbridge.table;

import static java.util.Objects.requireNonNull;

import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.Settings;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.schema.Types;
import io.trailbridge.value.Limits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one existing table in line with a blueprint. Each step looks at the table first, so a
 * crash between any two is mended by starting again.
 */
final class Evolution {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.tables");
  private static final String DRAFT = "_trailbridge_draft";

  private final Google google;
  private final Catalog catalog;
  private final Settings settings;
  private final Blueprint blueprint;
  private final Optional<Shape> previous;
  private final Runnable settle;
  private Layout layout;

  /** The last argument runs before any change, and waits for the writes that are under way. */
  Evolution(
      Google google,
      Catalog catalog,
      Settings settings,
      Blueprint blueprint,
      @Nullable Shape previous,
      Runnable settle) {
    this.google = google;
    this.catalog = catalog;
    this.settings = settings;
    this.blueprint = blueprint;
    this.previous = Optional.ofNullable(previous);
    this.settle = settle;
    this.layout = catalog.layout(blueprint.table());
  }

  /** Alters the table, and returns the blueprint with the column names to write to. */
  Blueprint apply() {
    List<Blueprint.Column> columns = blueprint.columns().stream().map(this::reconcile).toList();
    Map<String, ColumnType> wanted = new LinkedHashMap<>();
    columns.forEach(column -> wanted.put(column.name(), column.type()));
    blueprint.ownHere().forEach((column, name) -> wanted.put(name, column.type()));
    relaxAllBut(blueprint.role() == Blueprint.Role.AUDIT ? Set.of() : wanted.keySet());
    wanted.keySet().removeIf(layout::has);
    if (!wanted.isEmpty()) {
      settle.run();
      layout = catalog.addColumns(layout.table(), wanted);
    }
    if (blueprint.role() == Blueprint.Role.MIRROR) {
      followDeletedColumn();
    }
    return blueprint.withColumns(columns);
  }

  private Blueprint.Column reconcile(Blueprint.Column column) {
    String name = column.name();
    if (layout.has(name + DRAFT) && !layout.has(name)) {
      layout = catalog.renameColumn(layout.table(), name + DRAFT, name);
    }
    if (!layout.has(name)) {
      return column.meta() == null ? admit(column) : column;
    }
    if (layout.has(beside(column, ColumnType.STRING))
        && settings.values().mapLargeNumbersAsStrings()) {
      return column.insisting(beside(column, ColumnType.STRING), ColumnType.STRING);
    }
    Layout.Column existing = layout.column(name).orElseThrow();
    if (existing.collated() && findsRows(column)) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          "Key column %s of %s has a collation, under which different keys are equal. Create the table without it."
              .formatted(name, layout.table()));
    }
    if (column.forced()
        && (layout.typeOf(name) != column.type() || !existing.limits().equals(Limits.NONE))) {
      return retype(column, existing);
    }
    previous
        .flatMap(shape -> shape.sourceColumn(column.source().name()))
        .ifPresent(was -> follow(was, column));
    return column;
  }

  private boolean findsRows(Blueprint.Column column) {
    return blueprint.role() == Blueprint.Role.MIRROR
        && (column.source().key()
            || (blueprint.keyless() && column.meta() == null && !column.source().large()));
  }

  private Blueprint.Column admit(Blueprint.Column column) {
    if (!settings.target().enableAlter() && blueprint.role() != Blueprint.Role.HISTORY) {
      throw Targets.alterForbidden(
          layout.table(), "ADD COLUMN " + Sql.name(column.name()) + " " + column.type(), settings);
    }
    return column;
  }

  /** Follows a change of type at the source. Otherwise the table's type wins. */
  private void follow(Shape.Column was, Blueprint.Column column) {
    ColumnType existing = layout.typeOf(column.name());
    if (column.meta() != null || existing == column.type() || existing == ColumnType.STRING) {
      return;
    }
    SourceColumn.Type before = requireNonNull(was.family());
    SourceColumn.Type now = column.source().type();
    if (before != now
        && !(before.isExactNumber() && now.isExactNumber())
        && !(before.isTime() && now.isTime())) {
      throw new Fault(
          Fault.Kind.SCHEMA_CHANGE,
          "Column %s of %s changed at the source from %s to %s, but is %s in BigQuery. Set %s=STRING to hold both."
              .formatted(
                  was.origin(),
                  layout.table(),
                  was.declared(),
                  column.type(),
                  existing,
                  Names.setting(blueprint.source(), "type." + was.origin())));
    }
    if (was.declared() != column.type()
        && Types.widens(existing, column.type())
        && settings.target().enableAlter()) {
      boolean unused = tryToWiden(column);
    }
  }

  private Blueprint.Column retype(Blueprint.Column column, Layout.Column existing) {
    ColumnType from = layout.typeOf(column.name());
    boolean audit = blueprint.role() == Blueprint.Role.AUDIT;
    if (audit && layout.has(beside(column, column.type()))) {
      return column.insisting(beside(column, column.type()), column.type());
    }
    if ((from == column.type() || Types.widens(from, column.type())) && tryToWiden(column)) {
      return column;
    }
    // A stream may have written since the layout was read.
    layout = catalog.reread(layout.table()).orElse(layout);
    boolean replaceable = !layout.isArrangedBy(column.name()) && !existing.tagged();
    if (audit && !existing.tagged() && (layout.hasRows() || !replaceable)) {
      LOG.warn(
          "From now on column {} of {} is written to {}",
          column.name(),
          layout.table(),
          beside(column, column.type()));
      return column.insisting(beside(column, column.type()), column.type());
    }
    if (column.type() == ColumnType.STRING
        && findsRows(column)
        && layout.hasRows()
        && !Types.castsAsWritten(column.source().type(), from)) {
      throw new Fault(
          Fault.Kind.SCHEMA_CHANGE,
          "Rows of %s are found by column %s, whose %s values would not be spelt as the trail spells them once they are text. Drop the table, run trailbridge reset --table, and load it again."
              .formatted(layout.table(), column.name(), from));
    }
    if (!replaceable || (column.type() != ColumnType.STRING && layout.hasRows())) {
      throw new Fault(
          Fault.Kind.SCHEMA_CHANGE,
          "BigQuery cannot change column %s of %s from %s to %s in place. Rebuild the table, then start Replicat again %s"
              .formatted(
                  column.name(),
                  layout.table(),
                  from,
                  column.type(),
                  TableSql.rebuildWith(layout, column.name(), column.name(), column.type())));
    }
    replace(column.name(), from, column.type());
    return column;
  }

  private boolean tryToWiden(Blueprint.Column column) {
    settle.run();
    boolean widened = catalog.tryToWiden(layout.table(), column.name(), column.type());
    layout = catalog.layout(layout.table());
    return widened;
  }

  /** Copies a column into one of another type, which then takes its name. */
  private void replace(String name, ColumnType from, ColumnType to) {
    settle.run();
    TableRef table = layout.table();
    layout = catalog.addColumns(table, Map.of(name + DRAFT, to));
    if (blueprint.role() != Blueprint.Role.AUDIT && (layout.hasRows() || to == ColumnType.STRING)) {
      String copy =
          TableSql.update(
              layout, name + DRAFT, Sql.convert("t." + Sql.name(name), from, to), "TRUE");
      google.jobs().execute("convert column " + name + " of " + table, table, copy);
    }
    layout = catalog.alter(table, List.of("DROP COLUMN IF EXISTS " + Sql.name(name)));
    layout = catalog.renameColumn(table, name + DRAFT, name);
  }

  /** Rows leave out dropped columns, and an audit row may leave out any. */
  private void relaxAllBut(Set<String> written) {
    Set<String> kept = written.stream().map(Names::folded).collect(Collectors.toSet());
    List<String> actions =
        layout.columns().values().stream()
            .filter(column ->
                column.required()
                    && !column.hasDefault()
                    && !kept.contains(Names.folded(column.name())))
            .map(column -> "ALTER COLUMN " + Sql.name(column.name()) + " DROP NOT NULL")
            .toList();
    if (!actions.isEmpty()) {
      settle.run();
      layout = catalog.alter(layout.table(), actions);
    }
  }

  private void followDeletedColumn() {
    String name = blueprint.own().get(OwnColumn.DELETED);
    Optional<String> earlier = previous.map(shape -> shape.own().get(OwnColumn.DELETED));
    if (name != null && earlier.isEmpty() && layout.hasRows()) {
      settle.run();
      String fill = TableSql.update(layout, name, "FALSE", "t." + Sql.name(name) + " IS NULL");
      google
          .jobs()
          .execute("mark the rows of " + layout.table() + " as not deleted", layout.table(), fill);
    } else if (name == null && earlier.filter(layout::has).isPresent()) {
      throw new Fault(
          Fault.Kind.SCHEMA_CHANGE,
          """
          Table %1$s keeps deleted rows, which would now look alive. Set %2$sincludeDeletedColumn=true again, or run:
            DELETE FROM %3$s AS t WHERE t.%4$s AND %5$s;
            ALTER TABLE %3$s DROP COLUMN %4$s;\
          """
              .formatted(
                  layout.table(),
                  settings.pipeline().keyPrefix(),
                  Sql.table(layout.table()),
                  Sql.name(earlier.get()),
                  TableSql.everyRow(layout, "t")));
    }
  }

  /** The column that takes over where an audit table's own cannot change its type. */
  private static String beside(Blueprint.Column column, ColumnType type) {
    return column.name() + "_as_" + type.name().toLowerCase(Locale.ROOT);
  }
}
