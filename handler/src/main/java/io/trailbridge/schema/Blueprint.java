package io.trailbridge.schema;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.Fault;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.SourceTable;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.MetaColumn;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import io.trailbridge.config.TargetSettings;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The table that a source table and the settings call for. An existing table may differ.
 *
 * @param columns the source's in order, then the meta columns
 */
public record Blueprint(
    TableRef table,
    SourceName source,
    Role role,
    List<Column> columns,
    boolean keyless,
    Map<OwnColumn, String> own,
    TableOptions options) {

  /** What a table is for. */
  public enum Role {
    AUDIT(OwnColumn.SEQUENCE, OwnColumn.STREAM, OwnColumn.MISSING, OwnColumn.BEFORE),
    MIRROR(OwnColumn.DELETED),
    HISTORY(OwnColumn.VALID_FROM, OwnColumn.VALID_TO, OwnColumn.IS_CURRENT);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<OwnColumn> mayHave;

    Role(OwnColumn... mayHave) {
      this.mayHave = List.of(mayHave);
    }

    public static Role of(Settings settings) {
      return settings.pipeline().auditLogMode() ? AUDIT : MIRROR;
    }
  }

  /**
   * One column.
   *
   * @param source for a meta column, a description of its values
   * @param forced whether a setting insists on the type
   */
  public record Column(
      String name,
      ColumnType type,
      boolean forced,
      SourceColumn source,
      @Nullable MetaColumn meta) {

    public Column insisting(String newName, ColumnType newType) {
      return new Column(newName, newType, true, source, meta);
    }
  }

  /**
   * Names and types a table's columns.
   *
   * @param previous the shape that the table last had, whose added columns keep their names
   */
  public static Blueprint of(
      SourceTable source, TableRef table, Settings settings, @Nullable Shape previous) {
    SourceName name = source.name();
    TableOptions options = settings.tables().optionsFor(name.schema(), name.table());
    List<String> sourceNames = source.columns().stream().map(SourceColumn::name).toList();
    Map<String, String> givenNames = Names.resolve(options.names(), sourceNames);
    Map<String, ColumnType> givenTypes = Names.resolve(options.types(), sourceNames);
    ColumnNames names = new ColumnNames(name, previous);
    List<Column> columns = new ArrayList<>();
    for (SourceColumn column : source.columns()) {
      String origin = column.name();
      columns.add(
          new Column(
              names.forSource(origin, givenNames.getOrDefault(origin, origin)),
              givenTypes.getOrDefault(origin, Types.natural(column, settings.values())),
              givenTypes.containsKey(origin),
              column,
              null));
    }
    for (MetaColumn meta : settings.target().metaColumns()) {
      SourceColumn values = MetaWriter.describe(meta);
      ColumnType type = Types.natural(values, settings.values());
      columns.add(new Column(names.forMeta(meta.name()), type, false, values, meta));
    }
    Map<OwnColumn, String> own = new EnumMap<>(OwnColumn.class);
    ownColumns(source, settings, options).forEach(column -> own.put(column, names.forOwn(column)));
    return new Blueprint(table, name, Role.of(settings), columns, !source.hasKey(), own, options);
  }

  public static ColumnType typeOf(SourceColumn column, TableOptions options, Settings settings) {
    return Names.lookUp(options.types(), column.name())
        .orElse(Types.natural(column, settings.values()));
  }

  /** The name of a source column that joins a shape, perhaps in place of another. */
  public static String nameAmong(
      Shape shape, String column, String replaced, TableOptions options) {
    return new ColumnNames(shape.source(), shape)
        .keeping(shape, Set.copyOf(List.of(column, replaced)))
        .forSource(column, Names.column(column, options));
  }

  /** A mirror's shape, once it has a history table. */
  public static Shape withHistory(Shape mirror) {
    ColumnNames names = new ColumnNames(mirror.source(), mirror).keeping(mirror, Set.of());
    Map<OwnColumn, String> own = new LinkedHashMap<>(mirror.own());
    Role.HISTORY.mayHave.forEach(column -> own.put(column, names.forOwn(column)));
    return new Shape(mirror.table(), mirror.source(), mirror.columns(), mirror.keyless(), own);
  }

  /** The history table of a mirror, which has the mirror's types. */
  public static Blueprint history(Shape mirror, Settings settings) {
    SourceName name = mirror.source();
    TableOptions options = settings.tables().optionsFor(name.schema(), name.table());
    List<Column> columns = new ArrayList<>();
    for (Shape.Column column : mirror.columns()) {
      SourceColumn.Type family = requireNonNullElse(column.family(), SourceColumn.Type.TEXT);
      SourceColumn source = new SourceColumn(column.origin(), family, 0, 0, column.key(), false);
      columns.add(new Column(column.name(), column.type(), true, source, null));
    }
    TableOptions plain =
        new TableOptions(null, null, options.labels(), options.kmsKey(), false, Map.of(), Map.of());
    return new Blueprint(
        Names.history(mirror.table()), name, Role.HISTORY, columns, false, mirror.own(), plain);
  }

  /** The protocol's columns that belong in this table, with their names. */
  public Map<OwnColumn, String> ownHere() {
    Map<OwnColumn, String> here = new LinkedHashMap<>(own);
    here.keySet().retainAll(role.mayHave);
    return here;
  }

  public Blueprint withColumns(List<Column> newColumns) {
    return new Blueprint(table, source, role, newColumns, keyless, own, options);
  }

  /** The table to create. By default mirrors are clustered by key, and logs cut by arrival day. */
  public Layout layout() {
    Map<String, Layout.Column> all = new LinkedHashMap<>();
    BiConsumer<String, ColumnType> add =
        (name, type) -> all.put(Names.folded(name), Layout.Column.plain(name, type));
    columns.forEach(column -> add.accept(column.name(), column.type()));
    ownHere().forEach((column, name) -> add.accept(name, column.type()));
    return new Layout(
        table, all, partitioning(), false, clusterBy(), options.labels(), options.kmsKey(), false);
  }

  private TableOptions.Partitioning partitioning() {
    TableOptions.Partitioning wanted = options.partitionBy();
    if (wanted instanceof TableOptions.ByTime time && time.column() != null) {
      return new TableOptions.ByTime(named(time.column(), "partitionBy"), time.unit());
    }
    if (wanted instanceof TableOptions.ByRange range) {
      return new TableOptions.ByRange(
          named(range.column(), "partitionBy"), range.start(), range.end(), range.interval());
    }
    return requireNonNullElse(
        wanted,
        role == Role.AUDIT
            ? new TableOptions.ByTime(null, "DAY")
            : new TableOptions.Unpartitioned());
  }

  private List<String> clusterBy() {
    List<String> wanted = options.clusterBy();
    if (wanted != null) {
      return wanted.stream().map(column -> named(column, "clusterBy")).toList();
    }
    return columns.stream()
        .filter(column -> role != Role.AUDIT && column.source().key())
        .filter(column -> Types.canCluster(column.type()))
        .limit(4)
        .map(Column::name)
        .toList();
  }

  /** The target name of a column that a setting gives by its source or target name. */
  private String named(String column, String option) {
    Map<String, String> known = new LinkedHashMap<>();
    columns.forEach(c -> known.putIfAbsent(c.source().name(), c.name()));
    columns.forEach(c -> known.putIfAbsent(c.name(), c.name()));
    ownHere().values().forEach(name -> known.putIfAbsent(name, name));
    return Names.lookUp(known, column)
        .orElseThrow(() ->
            new Fault(
                Fault.Kind.TABLE_SETUP,
                "Table %s has no column %s. Name one of its columns in %s."
                    .formatted(source, column, Names.setting(source, option))));
  }

  private static List<OwnColumn> ownColumns(
      SourceTable source, Settings settings, TableOptions options) {
    if (Role.of(settings) == Role.AUDIT) {
      // Elsewhere the key, or a delete row, tells which row an update changed.
      boolean needsOldValues =
          !source.hasKey()
              || settings.target().pkUpdateHandling() == TargetSettings.KeyUpdates.UPDATE;
      return Role.AUDIT.mayHave.stream()
          .filter(column -> column != OwnColumn.BEFORE || needsOldValues)
          .toList();
    }
    List<OwnColumn> own = new ArrayList<>();
    if (settings.target().includeDeletedColumn()) {
      own.add(OwnColumn.DELETED);
    }
    if (options.history()) {
      if (!source.hasKey()) {
        throw new Fault(
            Fault.Kind.TABLE_SETUP,
            "Table %s has no key, so its rows have no history. Name a key with KEYCOLS, or set %s=false."
                .formatted(source.name(), Names.setting(source.name(), "history")));
      }
      own.addAll(Role.HISTORY.mayHave);
    }
    return List.copyOf(own);
  }
}
