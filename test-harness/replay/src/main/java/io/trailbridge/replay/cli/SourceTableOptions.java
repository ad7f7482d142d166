package io.trailbridge.replay.cli;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TableNames;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.params.Parameters;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that name one source table and the moment of its extract. A mixin. */
@SuppressWarnings("NullAway.Init")
final class SourceTableOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--table",
      required = true,
      paramLabel = "SCHEMA.TABLE",
      description = "The source table, by its name before any MAP.")
  String name;

  @Mixin DefinitionsOption definitions;

  @Option(
      names = {"--csn", "--scn"},
      paramLabel = "N",
      description = "The commit number (on Oracle, the SCN) as of which the rows are read.")
  @Nullable Long csn;

  /** A source table, and the tables that the parameter file maps it to. */
  record Mapped(TableDefinition source, List<TableDefinition> targets) {}

  Mapped resolve(Optional<Parameters> parameters) {
    if (csn != null && csn < 0) {
      throw wrongCall("--csn cannot be negative");
    }
    Path file =
        definitions
            .file(parameters)
            .orElseThrow(() -> wrongCall("Give the table's types and key with --defs"));
    QualifiedName wanted =
        TableNames.parse(name)
            .orElseThrow(() -> wrongCall("--table takes a name such as HR.EMPLOYEES"));
    TableDefinition source =
        Definitions.read(file)
            .find(wanted)
            .orElseThrow(() ->
                new InputException(file.toString(), "does not define exactly one table " + name));
    List<TableDefinition> targets =
        parameters.map(mapping -> mapping.targetsOf(source)).orElse(List.of(source));
    if (targets.isEmpty()) {
      throw new InputException(source.name().toString(), "no MAP in the parameter file covers it");
    }
    return new Mapped(source, targets);
  }

  Optional<String> csn() {
    return Optional.ofNullable(csn).map(String::valueOf);
  }

  private ParameterException wrongCall(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
