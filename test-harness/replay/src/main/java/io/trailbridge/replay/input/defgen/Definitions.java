package io.trailbridge.replay.input.defgen;

import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Table definitions that come from outside the trail. */
public record Definitions(List<TableDefinition> tables) {
  public static final Definitions NONE = new Definitions(List.of());

  /** Reads a DEFGEN file. */
  public static Definitions read(Path path) {
    return new Definitions(new DefgenParser(InputFile.of(path)).tables());
  }

  /**
   * The table of this name. Failing that, the only one whose name differs just in case or in a
   * container that one side leaves out.
   */
  public Optional<TableDefinition> find(QualifiedName name) {
    List<TableDefinition> alike =
        tables.stream().filter(table -> alike(table.name(), name)).toList();
    return alike.stream()
        .filter(table -> alike.size() == 1 || table.name().equals(name))
        .findFirst();
  }

  private static boolean alike(QualifiedName a, QualifiedName b) {
    return a.table().equalsIgnoreCase(b.table())
        && a.schema().equalsIgnoreCase(b.schema())
        && (a.catalog().isEmpty()
            || b.catalog().isEmpty()
            || a.catalog().equalsIgnoreCase(b.catalog()));
  }
}
