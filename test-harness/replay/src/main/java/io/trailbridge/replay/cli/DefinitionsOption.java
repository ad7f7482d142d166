package io.trailbridge.replay.cli;

import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.params.Parameters;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a DEFGEN file. A mixin. */
final class DefinitionsOption {
  @Option(
      names = "--defs",
      paramLabel = "FILE.def",
      description = "A DEFGEN file with the tables' types and keys.")
  @Nullable Path given;

  /** The option's file, or else the parameter file's SOURCEDEFS. */
  Optional<Path> file(Optional<Parameters> parameters) {
    return Optional.ofNullable(given).or(() -> parameters.flatMap(Parameters::sourceDefs));
  }

  Definitions read(Optional<Parameters> parameters) {
    return file(parameters).map(Definitions::read).orElse(Definitions.NONE);
  }
}
