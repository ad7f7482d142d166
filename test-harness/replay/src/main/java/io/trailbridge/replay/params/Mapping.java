package io.trailbridge.replay.params;

import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TrailEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The MAP, MAPEXCLUDE and DDL directives of a file. */
record Mapping(List<MapStatement> maps, List<NamePattern> excluded, DdlFilter ddl) {
  /**
   * The statements that apply to a table, one for each target. Exclusions narrow only wildcards,
   * and a MAP that names the table wins over a wildcard with the same target.
   */
  List<MapStatement> mapsOf(QualifiedName source) {
    boolean isExcluded = excluded.stream().anyMatch(pattern -> pattern.matches(source));
    Map<QualifiedName, MapStatement> byTarget = new LinkedHashMap<>();
    for (MapStatement map : maps) {
      if (map.source().matches(source) && !(isExcluded && map.source().hasWildcard())) {
        byTarget.merge(map.target().targetOf(source), map, Mapping::moreExact);
      }
    }
    return List.copyOf(byTarget.values());
  }

  private static MapStatement moreExact(MapStatement earlier, MapStatement later) {
    return earlier.source().hasWildcard() && !later.source().hasWildcard() ? later : earlier;
  }

  /** The statement once for each target of its object, if the DDL directive delivers it. */
  List<TrailEvent.Ddl> targetsOf(TrailEvent.Ddl statement) {
    List<MapStatement> applying = mapsOf(statement.object());
    if (!ddl.delivers(new DdlFilter.Statement(statement, !applying.isEmpty()))) {
      return List.of();
    } else if (applying.isEmpty()) {
      return List.of(statement);
    }
    return applying.stream()
        .map(map -> new TrailEvent.Ddl(map.target().targetOf(statement.object()), statement.text()))
        .toList();
  }
}
