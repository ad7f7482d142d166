package io.trailbridge.replay.junit;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.Inputs;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each test an empty local BigQuery, and replays changes into it through a properties file.
 * Nothing reaches Google, whatever the file says.
 *
 * {@snippet :
 * @RegisterExtension
 * final TrailbridgeExtension trailbridge = TrailbridgeExtension.of(Path.of("RBQ.properties"));
 * }
 */
public final class TrailbridgeExtension implements BeforeEachCallback, AfterEachCallback {
  private static final Logger LOG = LoggerFactory.getLogger(TrailbridgeExtension.class);

  private record Running(LocalBigQuery bigQuery, Path directory, StringBuilder script) {}

  private final HandlerProperties properties;
  private final @Nullable Parameters parameters;
  private final Definitions definitions;
  private @Nullable Running running;

  private TrailbridgeExtension(
      HandlerProperties properties, @Nullable Parameters parameters, Definitions definitions) {
    this.properties = properties;
    this.parameters = parameters;
    this.definitions = definitions;
  }

  public static TrailbridgeExtension of(Path propertiesFile) {
    return new TrailbridgeExtension(HandlerProperties.read(propertiesFile), null, Definitions.NONE);
  }

  /** Adds or replaces a property, by its whole key. */
  public TrailbridgeExtension with(String key, String value) {
    return new TrailbridgeExtension(properties.with(key, value), parameters, definitions);
  }

  /** Maps tables as a Replicat parameter file does. */
  public TrailbridgeExtension withParameters(Path file) {
    Parameters read = Parameters.read(file);
    return new TrailbridgeExtension(
        read.replicatName().map(properties::forReplicat).orElse(properties), read, definitions);
  }

  /** Takes types and keys from a DEFGEN file. */
  public TrailbridgeExtension withDefinitions(Path file) {
    return new TrailbridgeExtension(properties, parameters, Definitions.read(file));
  }

  /**
   * Runs Oracle-style statements after those of this test's earlier calls, commits, and returns
   * when every change is in its table.
   *
   * @throws Abend if the handler stops
   */
  public Replay.Summary replaySql(String statements) {
    return replay(
        SqlScript.of(running().script().append(statements).append("\n;COMMIT;").toString()));
  }

  /** Replays trail files, GoldenGate JSON or scripts, as {@code trailbridge replay} does. */
  public Replay.Summary replay(Path... inputs) {
    Definitions known =
        definitions.equals(Definitions.NONE) && parameters != null
            ? parameters.sourceDefs().map(Definitions::read).orElse(definitions)
            : definitions;
    return replay(Inputs.open(List.of(inputs), new Inputs.Options(known, LOG::info)));
  }

  /** The rows of a GoogleSQL query. Each value is text or null. */
  public List<List<@Nullable String>> rows(String sql) {
    return bigQuery().rows(sql);
  }

  /** For creating tables beforehand, injecting faults and reading what was billed. */
  public LocalBigQuery bigQuery() {
    return running().bigQuery();
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    running =
        new Running(
            LocalBigQuery.inMemory(),
            Files.createTempDirectory("trailbridge"),
            new StringBuilder());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    if (running != null) {
      running.bigQuery().close();
      MoreFiles.deleteRecursively(running.directory(), RecursiveDeleteOption.ALLOW_INSECURE);
      running = null;
    }
  }

  private Replay.Summary replay(Input input) {
    Replay replay = Replay.local(properties, bigQuery(), running().directory());
    return (parameters == null ? replay : replay.parameters(parameters, LOG::info)).run(input);
  }

  private Running running() {
    return requireNonNull(running, "Put @RegisterExtension on the field, and use it inside a test");
  }
}
