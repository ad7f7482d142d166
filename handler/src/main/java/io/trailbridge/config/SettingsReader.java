package io.trailbridge.config;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a Replicat's properties. */
public final class SettingsReader {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge");

  static final List<Section> SECTIONS =
      List.of(
          PipelineKeys.SECTION,
          AccountKeys.SECTION,
          TargetKeys.SECTION,
          MergeKeys.SECTION,
          NetworkKeys.SECTION,
          MetricsKeys.SECTION);

  private SettingsReader() {}

  /**
   * Reads the settings, and logs a line for each property that is accepted but not needed.
   *
   * @param all the whole properties file
   * @param fromSetters values by bare name. They win, since GoldenGate has resolved references to
   *     its credential store in them.
   * @throws SettingsException with every problem that there is
   */
  public static Settings read(
      String handlerName,
      Properties all,
      Map<String, String> fromSetters,
      @Nullable String replicatName) {
    Given given = new Given(handlerName, all, fromSetters);
    Settings settings = read(given, replicatName);
    given.warnings().forEach(LOG::warn);
    given.notes().forEach(LOG::info);
    return settings;
  }

  static Settings read(Given given, @Nullable String replicatName) {
    KeyCheck.run(given);
    PipelineSettings pipeline = PipelineKeys.read(given, replicatName);
    Settings settings =
        new Settings(
            pipeline,
            TargetKeys.target(given),
            TargetKeys.values(given),
            MergeKeys.read(given, pipeline.replicat()),
            NetworkKeys.read(given),
            TableKeys.read(given),
            MetricsKeys.read(given));
    if (!given.problems().isEmpty()) {
      throw new SettingsException(given.problems());
    }
    return settings;
  }
}
