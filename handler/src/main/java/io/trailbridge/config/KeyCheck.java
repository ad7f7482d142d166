package io.trailbridge.config;

import static io.trailbridge.config.Setting.BQ;
import static io.trailbridge.config.Setting.GCS;
import static io.trailbridge.config.Setting.OWN;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Accounts for every key in the file, so that none that is meant for the handler is passed over.
 */
final class KeyCheck {
  /** Properties under the handler's prefix that GoldenGate itself reads. */
  static final List<String> GOLDENGATES =
      List.of(
          "type",
          "mode",
          "classpath",
          "filter",
          "excludeCols",
          "dateFormat",
          "dateParser",
          "includeTokens",
          "formatPerOp",
          "charsetForMsgSize",
          "authType",
          "kerberosKeytabFile",
          "kerberosPrincipal",
          "handlerMetric",
          "maxRetry",
          "retryEnabled",
          "retryDelay",
          "retryExpDelay",
          "retryAtStartup",
          "retryExceptionPolicy",
          "startupMaxRetry",
          "startupRetryDelay",
          "startupRetryExceptionPolicy");

  private static final String STORED_CONNECTION =
      "a custom handler cannot read stored connections. Give credentials with credentialsFile, or"
          + " use application default credentials.";

  /** Properties that would lead to wrong results, and why. */
  static final Map<String, String> REFUSED =
      Map.of(
          "gg.target",
          "it starts Oracle's own handlers, which would write to the same tables. gg.handlerlist"
              + " and the handler's type take its place.",
          "gg.format.timestamp",
          "it rewrites the text of every source timestamp, and can drop digits before the handler"
              + " sees them.",
          "gg.format.timestampWithTimeZone",
          "it rewrites the text of zoned timestamps, and can drop digits or the zone before the"
              + " handler sees them.",
          OWN + "connectionId",
          STORED_CONNECTION,
          BQ + "connectionId",
          STORED_CONNECTION,
          GCS + "connectionId",
          STORED_CONNECTION);

  private static final Pattern HANDLER_KEY = Pattern.compile("(?i)(gg\\.handler\\.[^.]+\\.)(.+)");

  private final Given given;
  private final Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private KeyCheck(Given given) {
    this.given = given;
    Stream.of(
            SettingsReader.SECTIONS.stream()
                .flatMap(s -> s.settings().stream())
                .flatMap(s -> s.keys().stream()),
            Unneeded.ALL.stream().flatMap(unneeded -> unneeded.keys().stream()),
            GOLDENGATES.stream().map(name -> OWN + name),
            REFUSED.keySet().stream())
        .flatMap(keys -> keys)
        .map(given::key)
        .forEach(known::add);
  }

  static void run(Given given) {
    for (Unneeded unneeded : Unneeded.ALL) {
      for (String declared : unneeded.keys()) {
        List.copyOf(given.keys()).stream()
            .filter(key -> covers(given.key(declared), key))
            .forEach(key -> given.drop(key, unneeded.reason()));
      }
    }
    new TreeMap<>(REFUSED)
        .forEach((key, reason) -> {
          if (given.has(key)) {
            given.problem(given.key(key) + " must be removed: " + reason);
          }
        });
    if (given.find(OWN + "mode", Syntax.TEXT).filter("tx"::equalsIgnoreCase).isPresent()) {
      given.drop(OWN + "mode", "commits are whole in either mode, and tx only takes more heap.");
    }
    given.keys().forEach(new KeyCheck(given)::check);
  }

  private static boolean covers(String declared, String key) {
    return declared.endsWith("*")
        ? startsWith(key, declared.replace("*", ""))
        : declared.equalsIgnoreCase(key);
  }

  private static boolean startsWith(String key, String prefix) {
    return key.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  private void check(String key) {
    if (known.contains(key) || startsWith(key, TableKeys.PREFIX)) {
      return;
    }
    for (String prefix : List.of(given.key(OWN), BQ, GCS)) {
      if (startsWith(key, prefix)) {
        given.problem(
            key + " is not a setting." + suggestion(prefix, key.substring(prefix.length())));
        return;
      }
    }
    Matcher handlerKey = HANDLER_KEY.matcher(key);
    if (handlerKey.matches()) {
      String meant = given.key(OWN + handlerKey.group(2));
      if (!given.has(handlerKey.group(1) + "type") && known.contains(meant)) {
        // GoldenGate lets the settings of handlers that are not listed stay in the file.
        given.warn(key + " has no effect: its handler has no type. Did you mean " + meant + "?");
      }
    } else if (Spelling.nearest(key.split("\\.", 2)[0], List.of("trailbridge"), 2).isPresent()) {
      given.problem(
          key
              + " is not a setting. Settings for tables look like "
              + TableKeys.PREFIX
              + "SCHEMA.TABLE.OPTION, and all others start with "
              + given.key(OWN));
    } else if (!given.has(key.substring(0, key.lastIndexOf('.') + 1) + "type")) {
      // Keys outside the handler's prefixes are GoldenGate's, unless they are nearly one of ours.
      Spelling.nearest(key, known, 2)
          .ifPresent(
              meant -> given.problem(key + " is not a setting. Did you mean " + meant + "?"));
    }
  }

  private String suggestion(String prefix, String name) {
    if (known.contains(given.key(OWN + name))) {
      return " Did you mean " + given.key(OWN + name) + "?";
    }
    if (TableKeys.isOption(name)) {
      return " Did you mean " + TableKeys.PREFIX + "*.*." + name + "?";
    }
    List<String> names =
        known.stream()
            .filter(key -> startsWith(key, prefix))
            .map(key -> key.substring(prefix.length()))
            .toList();
    String suggestion = Spelling.suggestion(name, names);
    return suggestion.isEmpty() ? " docs/configuration.md lists them all." : suggestion;
  }
}
