package io.trailbridge.replay.cli;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say which pipeline a command acts on, and in which BigQuery. A mixin. */
@SuppressWarnings("NullAway.Init")
final class Target {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--properties",
      required = true,
      paramLabel = "FILE",
      description = "The Replicat's properties file.")
  Path file;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Add or replace a property. May be repeated.")
  Map<String, String> overrides = new LinkedHashMap<>();

  @Option(
      names = "--params",
      paramLabel = "FILE.prm",
      description = "The Replicat's parameter file, for its name and its MAP statements.")
  @Nullable Path parameterFile;

  @Option(
      names = "--local",
      paramLabel = "DIR",
      description = "Where the local BigQuery keeps its data. Default: " + LocalFolder.DEFAULT)
  @Nullable Path local;

  @Option(
      names = "--live",
      description = "Use Google's BigQuery, with real credentials and real bills.")
  boolean live;

  /**
   * A target that is ready for use.
   *
   * @param properties what the handler gets, with the pipeline named and any local addresses set
   * @param bigQuery null under {@code --live}
   */
  record Session(HandlerProperties properties, @Nullable LocalBigQuery bigQuery, Path folder)
      implements AutoCloseable {
    Replay replay() {
      return bigQuery == null
          ? Replay.live(properties)
          : Replay.local(properties, bigQuery, folder);
    }

    @Override
    public void close() {
      if (bigQuery != null) {
        bigQuery.close();
      }
    }
  }

  Optional<Parameters> parameters() {
    return Optional.ofNullable(parameterFile).map(Parameters::read);
  }

  /** Reads the properties and, unless the target is live, starts the local BigQuery. */
  Session open() {
    if (live && local != null) {
      throw new ParameterException(command.commandLine(), "Give --local or --live, not both");
    }
    HandlerProperties properties = properties();
    LocalFolder folder = new LocalFolder(requireNonNullElse(local, Path.of(LocalFolder.DEFAULT)));
    if (live) {
      return new Session(properties, null, folder.path());
    }
    LocalBigQuery bigQuery = folder.openOrCreate();
    return new Session(properties.local(bigQuery, folder.path()), bigQuery, folder.path());
  }

  private HandlerProperties properties() {
    HandlerProperties properties = HandlerProperties.read(file);
    for (Map.Entry<String, String> override : overrides.entrySet()) {
      if (!override.getKey().contains(".")) {
        throw new ParameterException(
            command.commandLine(),
            "--set takes a whole key, such as gg.handler.%s.%s"
                .formatted(properties.handlerName(), override.getKey()));
      }
      properties = properties.with(override.getKey().strip(), override.getValue());
    }
    String baseName = String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
    return properties.forReplicat(parameters().flatMap(Parameters::replicatName).orElse(baseName));
  }
}
