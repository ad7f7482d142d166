package io.trailbridge.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The properties that a user gave, and what has been found wrong with them so far.
 *
 * <p>A value that cannot be read adds a problem and counts as not given, so that reading goes on
 * and every problem is reported at once.
 */
final class Given {
  private static final Pattern CDATA = Pattern.compile("CDATA\\[(.*)]", Pattern.DOTALL);

  /** Text that must not be repeated in a message, whichever key it was typed under. */
  private static final Pattern SENSITIVE = Pattern.compile("(?is).*(private.key|:.*@|^\\{).*");

  /** Letter case counts only where a key names a column, since two columns can differ in it. */
  private static final Comparator<String> KEY_ORDER =
      String.CASE_INSENSITIVE_ORDER.thenComparing(
          key -> key.contains(".name.") || key.contains(".type.") ? key : "");

  private final String handlerName;
  private final TreeMap<String, String> properties = new TreeMap<>(KEY_ORDER);
  private final Set<String> problems = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();

  Given(String handlerName, Properties all, Map<String, String> fromSetters) {
    this.handlerName = handlerName;
    for (String typed : new TreeSet<>(all.stringPropertyNames())) {
      // A byte-order mark becomes part of the file's first key.
      String key = typed.replaceFirst("^\\P{ASCII}+", "");
      String value = clean(all.getProperty(typed, ""));
      String other = properties.put(key, value);
      if (other != null && !other.equals(value) && key.matches("(?i)(gg|trailbridge)\\..*")) {
        problem(key + " is set twice, in different letter case. Keep one of the lines.");
      }
    }
    fromSetters.forEach((name, value) -> properties.put(key(Setting.OWN + name), clean(value)));
    properties.values().removeIf(String::isEmpty);
  }

  private static String clean(String value) {
    Matcher cdata = CDATA.matcher(value.strip());
    return cdata.matches() ? cdata.group(1) : value.strip();
  }

  /** A declared key as it reads in this file. */
  String key(String declared) {
    return declared.replace(Setting.OWN, "gg.handler." + handlerName + ".");
  }

  String key(Setting<?> setting) {
    return key(Setting.OWN + setting.name());
  }

  /** The key under which a setting was given. */
  String keyInUse(Setting<?> setting) {
    return setting.keys().stream()
        .filter(this::has)
        .map(this::key)
        .findFirst()
        .orElse(key(setting));
  }

  Set<String> keys() {
    return Collections.unmodifiableSet(properties.keySet());
  }

  boolean has(String key) {
    return properties.containsKey(key(key));
  }

  boolean has(Setting<?> setting) {
    return setting.keys().stream().anyMatch(this::has);
  }

  /** The setting's value, or its declared default. */
  <T> T get(Setting<T> setting) {
    return find(setting).orElseGet(() -> setting.syntax().parse(setting.byDefault()));
  }

  /** The value under the strongest of the setting's keys. */
  <T> Optional<T> find(Setting<T> setting) {
    List<String> keys = setting.keys().stream().filter(this::has).map(this::key).toList();
    for (String weaker : keys) {
      if (!Objects.equals(properties.get(weaker), properties.get(keys.get(0)))) {
        note(weaker + " is not used, because " + keys.get(0) + " is set.");
      }
    }
    return keys.stream().findFirst().flatMap(key -> find(key, setting.syntax()));
  }

  <T> Optional<T> find(String declaredKey, Syntax<T> syntax) {
    String key = key(declaredKey);
    String text = properties.get(key);
    if (text == null) {
      return Optional.empty();
    }
    if (text.startsWith("ORACLEWALLET")) {
      problem(
          key
              + " holds a credential store reference that was not resolved. Only a running Replicat"
              + " resolves them, and only for keys under "
              + key(Setting.OWN + "*."));
      return Optional.empty();
    }
    try {
      return Optional.of(syntax.parse(text));
    } catch (BadValue e) {
      String shown = SENSITIVE.matcher(text).matches() ? key : key + "=" + text;
      String sentence = shown + " " + e.getMessage();
      problem(
          sentence + (sentence.endsWith("?") || sentence.endsWith(".") ? "" : ".") + hint(text));
      return Optional.empty();
    }
  }

  private static String hint(String text) {
    if (text.matches(".*\\s#.*")) {
      return " A comment needs a line of its own.";
    }
    return text.matches("([\"']).*\\1") ? " Leave out the quotes." : "";
  }

  /** Forgets a property, which is then as good as not given. */
  void drop(String declaredKey, String reason) {
    properties.remove(key(declaredKey));
    note(key(declaredKey) + " is not needed: " + reason);
  }

  void problem(String message) {
    problems.add(message);
  }

  void warn(String message) {
    warnings.add(message);
  }

  void note(String message) {
    notes.add(message);
  }

  List<String> problems() {
    return List.copyOf(problems);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  List<String> notes() {
    return List.copyOf(notes);
  }
}
