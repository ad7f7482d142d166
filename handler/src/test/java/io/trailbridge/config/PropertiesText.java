package io.trailbridge.config;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Reads settings from lines of a properties file, in which {@code @} is the handler's prefix. */
public final class PropertiesText {
  private PropertiesText() {}

  public static Properties load(String... lines) {
    Properties properties = new Properties();
    try {
      properties.load(
          new StringReader(String.join("\n", lines).replaceAll("(?m)^@", "gg.handler.bq.")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return properties;
  }

  public static Settings read(String... lines) {
    return SettingsReader.read("bq", load(lines), Map.of(), "SALES");
  }

  static List<String> problems(String... lines) {
    try {
      read(lines);
      return List.of();
    } catch (SettingsException e) {
      return e.problems();
    }
  }

  static List<String> notes(String... lines) {
    Given given = new Given("bq", load(lines), Map.of());
    SettingsReader.read(given, "SALES");
    return given.notes();
  }
}
