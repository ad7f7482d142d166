package io.trailbridge.replay.replicat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.config.Settings;
import io.trailbridge.config.SettingsException;
import io.trailbridge.config.SettingsReader;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Replicat's properties file. Instances are immutable, and keys match in any letter case. */
public final class HandlerProperties {
  private static final int MAX_MEBIBYTES = 16;
  private static final String HANDLER_LIST = "gg.handlerlist";
  private static final String TRAILBRIDGE = "io.trailbridge.BigQueryHandler";

  /** Every setting that could send a local run's traffic, or open a port, beyond loopback. */
  private static final Pattern OUTWARD =
      Pattern.compile(
          "(?i)gg\\.(event)?handler\\.[^.]+\\.((write|storage|token|impersonation)?url|proxy(server|port|username|password)|impersonateServiceAccount|prometheusHost)");

  private final String origin;
  private final Map<String, String> values;

  private HandlerProperties(String origin, Map<String, String> values) {
    this.origin = origin;
    this.values = values;
  }

  public static HandlerProperties read(Path file) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(InputFile.of(file).text(UTF_8, MAX_MEBIBYTES)));
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(file.toString(), "cannot be read: " + e.getMessage(), e);
    }
    Map<String, String> values = new TreeMap<>();
    properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    return new HandlerProperties(file.toString(), values);
  }

  /** The least that a file can say: one Trailbridge handler, named {@code bq}. */
  public static HandlerProperties minimal() {
    return new HandlerProperties(
        "the properties", Map.of(HANDLER_LIST, "bq", "gg.handler.bq.type", TRAILBRIDGE));
  }

  /** Sets a property by its whole key. */
  public HandlerProperties with(String key, String value) {
    Map<String, String> changed = new TreeMap<>(values);
    changed.keySet().removeIf(key::equalsIgnoreCase);
    changed.put(key, value);
    return new HandlerProperties(origin, changed);
  }

  /** Sets a property under {@code gg.handler.NAME.}. */
  public HandlerProperties withSetting(String name, String value) {
    return with(prefix() + name, value);
  }

  /** Names the pipeline after the Replicat, unless it has a name. */
  public HandlerProperties forReplicat(String name) {
    return setting("pipeline").isPresent()
        ? this
        : withSetting("pipeline", name.toUpperCase(Locale.ROOT));
  }

  /** Points the handler at a local BigQuery and at nothing else, whatever the file says. */
  public HandlerProperties local(LocalBigQuery bigQuery, Path directory) {
    return local(bigQuery.restUrl().toString(), bigQuery.writeUrl().toString(), directory);
  }

  /** The same, for a local BigQuery in another process. */
  public HandlerProperties local(String restUrl, String writeUrl, Path directory) {
    Map<String, String> inward = new TreeMap<>(values);
    inward.keySet().removeIf(OUTWARD.asMatchPredicate());
    HandlerProperties local =
        new HandlerProperties(origin, inward)
            .withSetting("url", restUrl)
            .withSetting("storageUrl", restUrl)
            .withSetting("writeUrl", writeUrl)
            .withSetting("credentials", "none")
            .withSetting("journalDirectory", directory.resolve("journal").toString());
    boolean hasProject =
        Stream.of(prefix(), "gg.eventhandler.bq.", "gg.eventhandler.gcs.")
            .anyMatch(prefix -> find(prefix + "projectId").isPresent());
    return hasProject ? local : local.withSetting("projectId", "local");
  }

  /** The handler in {@code gg.handlerlist}: Trailbridge, if there are several. */
  public String handlerName() {
    List<String> names =
        find(HANDLER_LIST).stream().flatMap(Pattern.compile("[,\\s]+")::splitAsStream).toList();
    if (names.isEmpty()) {
      throw new InputException(
          origin,
          "names no handler. Add the lines %s=bq and gg.handler.bq.type=%s, and remove any gg.target line"
              .formatted(HANDLER_LIST, TRAILBRIDGE));
    }
    return names.stream()
        .filter(name -> find("gg.handler." + name + ".type").equals(Optional.of(TRAILBRIDGE)))
        .findFirst()
        .orElse(names.getFirst());
  }

  /** A property under {@code gg.handler.NAME.}. */
  public Optional<String> setting(String name) {
    return find(prefix() + name);
  }

  /** The settings as the handler will read them. */
  public Settings settings() {
    handlerClass();
    try {
      return SettingsReader.read(handlerName(), toProperties(), Map.of(), null);
    } catch (SettingsException e) {
      throw new InputException(origin, String.valueOf(e.getMessage()), e);
    }
  }

  public Properties toProperties() {
    Properties properties = new Properties();
    properties.putAll(values);
    return properties;
  }

  Class<?> handlerClass() {
    String remedy = "Set " + prefix() + "type=" + TRAILBRIDGE;
    String type =
        setting("type")
            .orElseThrow(() -> new InputException(origin, "the handler has no type. " + remedy));
    try {
      return Class.forName(type);
    } catch (ClassNotFoundException e) {
      boolean isOracles = !type.contains(".") || type.startsWith("oracle.");
      throw new InputException(
          origin,
          "the type "
              + type
              + (isOracles ? " is one of Oracle's own handlers. " : " is not a class. ")
              + remedy,
          e);
    }
  }

  /** The handler's own properties, by their names after the prefix. */
  Map<String, String> handlerSettings() {
    String prefix = prefix();
    Map<String, String> settings = new TreeMap<>();
    values.forEach((key, value) -> {
      if (key.startsWith(prefix) && !key.equals(prefix + "type")) {
        settings.put(key.substring(prefix.length()), value);
      }
    });
    return settings;
  }

  private String prefix() {
    return "gg.handler." + handlerName() + ".";
  }

  private Optional<String> find(String key) {
    return values.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(key) && !entry.getValue().isBlank())
        .map(entry -> entry.getValue().strip())
        .findFirst();
  }
}
