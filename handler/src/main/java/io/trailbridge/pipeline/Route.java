package io.trailbridge.pipeline;

import io.trailbridge.change.BadChange;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Place;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.SourceTable;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.Settings;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Catalog;
import io.trailbridge.table.Ownership;
import io.trailbridge.table.Targets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One table's way through the pipeline. Its watermark is the last position written, the open
 * transaction included. BigQuery is not asked about the table until a change passes the watermark,
 * so the old metadata of a replay alters nothing.
 */
final class Route {
  private final SourceName source;
  private final TableRef table;
  private final Settings settings;
  private final Targets targets;
  private final Sink sink;
  private final Set<String> turnedToText = new HashSet<>();

  /** A replay repeats rolled-back work too, which no longer fits a table that DDL has altered. */
  private final Position alteredAt;

  private Position committed;
  private final Place watermark = new Place(Position.START);
  private boolean inTransaction;
  private boolean inspected;
  private @Nullable String loadCsn;
  private @Nullable LoadOrder load;
  private @Nullable Binding binding;

  private record Binding(SourceTable definition, Shape shape, Sink.Writer writer) {}

  Route(SourceName source, Settings settings, Targets targets, Sink sink, StateTable state) {
    this.source = source;
    this.table = targets.nameOf(source);
    this.settings = settings;
    this.targets = targets;
    this.sink = sink;
    this.committed = sink.watermark(table);
    watermark.set(committed);
    this.alteredAt = state.get(Slot.ALTERED, table).orElse(Position.START);
    if (committed.inTrail()) {
      sink.shape(table).ifPresent(shape -> requireSameSource(shape.source()));
    }
  }

  SourceName source() {
    return source;
  }

  TableRef table() {
    return table;
  }

  Position watermark() {
    return watermark.get();
  }

  void requireSameSource(SourceName other) {
    if (!other.equals(source)) {
      throw new Fault(
          Fault.Kind.NAME_CLASH,
          ("Tables %s and %s would both be %s in BigQuery. Give one another TARGET in the parameter"
                  + " file. If they are one table under a new name, run trailbridge reset --table.")
              .formatted(other, source, table));
    }
  }

  /** Tells whether this is the route's first use in the open transaction. */
  boolean join() {
    boolean first = !inTransaction;
    inTransaction = true;
    return first;
  }

  /** Writes an operation, unless the table has it already. */
  void add(Operation operation, Position position) {
    if (!position.isAfter(watermark.get())
        || (position.inTrail() && alteredAt.isAfter(position))
        || isInLoad(operation)) {
      return;
    }
    Binding bound = binding;
    if (bound == null || !bound.definition.isSameAs(operation.table())) {
      bound = bind(operation.table());
    }
    try {
      bound.writer.write(operation, position);
    } catch (BadChange bad) {
      if (turnToText(bad, bound)) {
        add(operation, position);
      } else if (settings.pipeline().skipInvalidRows()) {
        bound.writer.reject(operation, position, bad.reason());
      } else {
        throw new Fault(
            Fault.Kind.BAD_CHANGE,
            "Cannot write to %s at %s: %s. With %sskipInvalidRows=true such changes go to the rejects table."
                .formatted(table, position, bad.reason(), settings.pipeline().keyPrefix()));
      }
    }
    watermark.set(position);
  }

  /** The position of a row of an initial load. */
  Position nextLoaded(Operation operation) {
    if (load == null) {
      load = beginLoad(operation.table());
    }
    return load.next(operation);
  }

  /** Whether the table was loaded at or after an operation's commit, and so has its effect. */
  boolean isInLoad(Operation operation) {
    if (!inspected) {
      inspect();
    }
    if (loadCsn == null) {
      return false;
    }
    String csn = operation.csn();
    if (csn == null) {
      throw new Fault(
          Fault.Kind.INITIAL_LOAD,
          ("Table %s was loaded at CSN %s, but its changes carry no CSN to compare with that. Start"
                  + " Replicat after the load, and remove the table's label %s.")
              .formatted(table, loadCsn, Ownership.LOAD_CSN));
    }
    return Mark.compareCsn(csn, loadCsn) <= 0;
  }

  /** Makes the next operation look at the table again, as DDL may have altered it. */
  void unbind() {
    binding = null;
  }

  void commit() {
    committed = watermark.get();
    inTransaction = false;
    if (load != null) {
      load.commit();
    }
  }

  void rollback() {
    watermark.set(committed);
    inTransaction = false;
    if (load != null) {
      load.rollback();
    }
  }

  /** Releases a loaded table to change replication. */
  void finishLoad() {
    if (load != null) {
      load.finish();
      if (targets.catalog().find(table).filter(targets.ownership()::owns).isPresent()) {
        targets
            .catalog()
            .label(table, Map.of(Ownership.LOAD, Ownership.DONE, Ownership.OWNER, Ownership.NONE));
      }
    }
  }

  private void inspect() {
    Optional<Layout> layout = targets.catalog().find(table);
    if (layout.isEmpty() && !committed.equals(Position.START)) {
      throw Catalog.gone(table);
    }
    layout.ifPresent(found -> targets.ownership().check(found, Blueprint.Role.of(settings)));
    loadCsn =
        settings.pipeline().initialLoad() ? null : layout.flatMap(Ownership::loadCsn).orElse(null);
    inspected = true;
  }

  private LoadOrder beginLoad(SourceTable definition) {
    inspect();
    boolean audit = settings.pipeline().auditLogMode();
    boolean repeatable = !audit && definition.hasKey();
    Optional<Layout> filled = targets.catalog().find(table).filter(Layout::hasRows);
    boolean loadedBefore =
        filled.filter(t -> !Ownership.label(t, Ownership.LOAD).equals(Ownership.NONE)).isPresent();
    String problem = null;
    if (committed.inTrail()) {
      problem = "has had changes from this pipeline";
    } else if (loadedBefore
        && !Ownership.loadCsn(filled.get())
            .equals(Optional.ofNullable(settings.pipeline().initialLoadCsn()))) {
      problem = "was loaded at another CSN";
    } else if (!repeatable
        && committed.equals(Position.START)
        && (audit ? loadedBefore : filled.isPresent())) {
      problem = "has rows that this load would repeat";
    }
    if (problem != null) {
      throw new Fault(
          Fault.Kind.INITIAL_LOAD,
          "Table %s %s. To load it afresh, drop it and run trailbridge reset --table."
              .formatted(table, problem));
    }
    return repeatable
        ? LoadOrder.rewriting(table, committed)
        : LoadOrder.skipping(table, committed);
  }

  private Binding bind(SourceTable definition) {
    Shape previous = binding != null ? binding.shape : sink.shape(table).orElse(null);
    Blueprint blueprint = Blueprint.of(definition, table, settings, previous);
    List<Blueprint.Column> columns =
        blueprint.columns().stream()
            .map(c ->
                turnedToText.contains(c.source().name())
                    ? c.insisting(c.name(), ColumnType.STRING)
                    : c)
            .toList();
    RowEncoder encoder = targets.prepare(blueprint.withColumns(columns), previous, sink::settle);
    binding = new Binding(definition, encoder.shape(), sink.writer(encoder));
    return binding;
  }

  /**
   * An existing column keeps its type under {@code mapLargeNumbersAsStrings} until a number needs
   * more.
   */
  private boolean turnToText(BadChange bad, Binding bound) {
    if (!settings.values().mapLargeNumbersAsStrings()
        || bad.tooNarrowColumn().isEmpty()
        || !turnedToText.add(
            bound.shape.columns().get(bad.tooNarrowColumn().getAsInt()).origin())) {
      return false;
    }
    Binding unused = bind(bound.definition);
    return true;
  }
}
