package io.trailbridge.localbq.translate;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Partitioning;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One reading of a table by a statement. It gathers what is read while the statement is checked.
 */
public final class Scan {
  private static final Field PARTITION_TIME =
      Field.of(Field.describe("_PARTITIONTIME", Type.TIMESTAMP));

  /** A billed column, or one leaf of a RECORD column. */
  public record Read(Scan scan, int column, int leaf) {}

  private final Table table;
  private final String prefix;
  private final Environment environment;
  private final Map<Integer, Field> used = new TreeMap<>();
  private final Set<Read> reads = new LinkedHashSet<>();
  private final List<Filter> filters = new ArrayList<>();
  private final Map<String, String> extras = new LinkedHashMap<>();
  private boolean optional;

  Scan(Table table, String prefix, Environment environment) {
    this.table = table;
    this.prefix = prefix;
    this.environment = environment;
  }

  public Table table() {
    return table;
  }

  public Set<Read> reads() {
    return reads;
  }

  public Filter partitionFilter() {
    Partitioning partitioning = table.partitioning();
    return partitioning == null
        ? Filter.Any.ROW
        : filterOn(requireNonNullElse(partitioning.column(), PARTITION_TIME));
  }

  /** Refuses a scan that lacks the partition filter that its table requires. */
  public void checkPartitionFilter() {
    Partitioning partitioning = table.partitioning();
    if (partitioning != null
        && table.requiresPartitionFilter()
        && partitionFilter() instanceof Filter.Any) {
      throw ServiceException.invalidQuery(
          "Cannot query over table '%s' without a filter over column(s) '%s' that can be used for partition elimination"
              .formatted(
                  table.id(), requireNonNullElse(partitioning.column(), PARTITION_TIME).name()));
    }
  }

  public Filter filterOn(Field field) {
    return Filter.and(filters).on(this, field);
  }

  void restrict(Filter filter) {
    filters.add(optional ? filter.withoutNullTests() : filter);
  }

  /** Notes that an outer join can put NULLs in place of this table's rows. */
  void becomeOptional() {
    optional = true;
  }

  void use(Field field) {
    used.put(field.slot(), field);
  }

  /** Adds an expression over the stored columns to what the scan gives, and returns its name. */
  String expose(String name, String sql) {
    extras.put(prefix + name, sql);
    return prefix + name;
  }

  List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    for (Field field : table.fields()) {
      int index = columns.size();
      List<Read> leaves =
          field.kind() == Kind.STRUCT
              ? IntStream.range(0, field.fields().size())
                  .mapToObj(leaf -> new Read(this, index, leaf))
                  .toList()
              : List.of(new Read(this, index, -1));
      columns.add(new Column(field.name(), stored(prefix + field.slot(), field), leaves));
    }
    return columns;
  }

  List<Column> pseudoColumns() {
    if (!table.isPartitionedByIngestion()) {
      return List.of();
    }
    String time = expose("time", Layout.partitionStart(table, environment.now()));
    Typed date = Typed.of("CAST(" + time + " AS DATE)", Kind.DATE.type());
    return List.of(
        new Column(PARTITION_TIME.name(), stored(time, PARTITION_TIME), List.of()),
        new Column(
            "_PARTITIONDATE", date.as(new Typed.Stored(this, PARTITION_TIME, true)), List.of()));
  }

  /** The FROM item, to be asked for once every use of its columns is known. */
  String sql() {
    StringJoiner columns = new StringJoiner(", ").setEmptyValue("true");
    StringBuilder from = new StringBuilder(Layout.table(table));
    for (Field field : used.values()) {
      if (field.slot() >= 0) {
        columns.add(
            Layout.column(field)
                + (field.ignoresCase() ? " COLLATE NOCASE" : "")
                + " AS "
                + prefix
                + field.slot());
      }
      if (field.kind() == Kind.STRUCT) {
        from.append(
            " LEFT JOIN %s USING (%s)".formatted(Layout.sideTable(table, field), Layout.LINK));
      }
    }
    extras.forEach((name, sql) -> columns.add(sql + " AS " + name));
    return "(SELECT %s FROM %s WHERE %s)".formatted(columns, from, environment.visibleRows(table));
  }

  /** The FROM item without a join, if the condition wants only the rows of the one record used. */
  Optional<String> sqlWhere(String condition) {
    if (used.size() != 1 || !extras.isEmpty() || !environment.visibleRows(table).equals("true")) {
      return Optional.empty();
    }
    Field field = used.values().iterator().next();
    String name = prefix + field.slot();
    return field.kind() == Kind.STRUCT && condition.equals("(NOT (" + name + " IS NULL))")
        ? Optional.of(
            "(SELECT %s AS %s FROM %s)"
                .formatted(Layout.column(field), name, Layout.sideTable(table, field)))
        : Optional.empty();
  }

  private Typed stored(String name, Field field) {
    return Typed.of(name, field.type()).as(new Typed.Stored(this, field, false));
  }
}
