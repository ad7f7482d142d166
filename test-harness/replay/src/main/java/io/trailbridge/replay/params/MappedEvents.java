package io.trailbridge.replay.params;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Images;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps a trail's events. The newest surviving change of the open source transaction is held back,
 * because it becomes the transaction's last if none after it survives.
 */
final class MappedEvents implements Cursor<TrailEvent> {
  private record Route(MapStatement map, TableDefinition target) {}

  private final Stream<TrailEvent> source;
  private final Iterator<TrailEvent> events;
  private final Mapping mapping;
  private final Consumer<QualifiedName> onUnmapped;
  private final IdentityHashMap<TableDefinition, List<Route>> routes = new IdentityHashMap<>();
  private final Deque<TrailEvent> ready = new ArrayDeque<>();
  private @Nullable RowChange held;

  @SuppressWarnings("MustBeClosedChecker") // Closed with this cursor.
  MappedEvents(Input input, Mapping mapping, Consumer<QualifiedName> onUnmapped) {
    this.source = input.events();
    this.events = source.iterator();
    this.mapping = mapping;
    this.onUnmapped = onUnmapped;
  }

  @Override
  public @Nullable TrailEvent next() {
    while (ready.isEmpty() && events.hasNext()) {
      switch (events.next()) {
        case RowChange change -> map(change);
        case TrailEvent.Ddl ddl -> ready.addAll(mapping.targetsOf(ddl));
        case TrailEvent.Rollback rollback -> {
          if (held != null) {
            release();
            ready.add(rollback);
          }
        }
      }
    }
    return ready.poll();
  }

  private void map(RowChange change) {
    for (Route route : routes.computeIfAbsent(change.table(), this::routesOf)) {
      if (route.map().delivered().contains(change.kind())) {
        release();
        held = routed(change, route);
      }
    }
    if (change.last() && held != null) {
      held = held.asLast();
      release();
    }
  }

  private void release() {
    if (held != null) {
      ready.add(held);
      held = null;
    }
  }

  private List<Route> routesOf(TableDefinition table) {
    List<MapStatement> maps = mapping.mapsOf(table.name());
    if (maps.isEmpty()
        && mapping.excluded().stream().noneMatch(name -> name.matches(table.name()))) {
      onUnmapped.accept(table.name());
    }
    return maps.stream().map(map -> new Route(map, map.targetOf(table))).toList();
  }

  private static RowChange routed(RowChange change, Route route) {
    boolean asInsert = route.map().insertAllRecords() && change.kind() != Kind.TRUNCATE;
    return new RowChange(
        route.target(),
        asInsert ? Kind.INSERT : change.kind(),
        change.position(),
        change.commit(),
        false,
        asInsert ? List.of() : change.before(),
        asInsert ? Images.filled(change.after(), change.before()) : change.after(),
        change.tokens());
  }

  @Override
  public void close() {
    source.close();
  }
}
