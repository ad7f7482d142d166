package io.trailbridge.replay.params;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Replicat parameter file. */
public final class Parameters {
  private final @Nullable String replicatName;
  private final OptionalInt groupTransOps;
  private final @Nullable Path sourceDefs;
  private final Mapping mapping;

  Parameters(
      @Nullable String replicatName,
      OptionalInt groupTransOps,
      @Nullable Path sourceDefs,
      Mapping mapping) {
    this.replicatName = replicatName;
    this.groupTransOps = groupTransOps;
    this.sourceDefs = sourceDefs;
    this.mapping = mapping;
  }

  /**
   * Reads a file and those that it includes.
   *
   * @throws InputException at a directive that is wrong, or would change data and is not simulated
   */
  public static Parameters read(Path path) {
    return new ParameterReader().read(path);
  }

  /** The name after REPLICAT, as it is written. */
  public Optional<String> replicatName() {
    return Optional.ofNullable(replicatName);
  }

  public OptionalInt groupTransOps() {
    return groupTransOps;
  }

  public Optional<Path> sourceDefs() {
    return Optional.ofNullable(sourceDefs);
  }

  /** The target tables of a source table: none if it is not mapped, several if mapped again. */
  public List<TableDefinition> targetsOf(TableDefinition source) {
    return mapping.mapsOf(source.name()).stream().map(map -> map.targetOf(source)).toList();
  }

  /** The trail as the handler receives it. Each table that no MAP covers gets one notice. */
  public Input apply(Input trail, Consumer<String> notices) {
    Set<QualifiedName> reported = new HashSet<>();
    Consumer<QualifiedName> onUnmapped =
        table -> {
          if (reported.add(table)) {
            notices.accept("No MAP covers " + table + ", so its changes are left out");
          }
        };
    return new Input() {
      @Override
      @MustBeClosed
      public Stream<TrailEvent> events() {
        return Cursor.stream(new MappedEvents(trail, mapping, onUnmapped));
      }
    };
  }
}
