package io.trailbridge.config;

import static io.trailbridge.config.Setting.BQ;
import static io.trailbridge.config.Setting.GCS;

import io.trailbridge.config.ConnectionSettings.Account;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings that say how Google is reached. */
final class NetworkKeys {
  static final Section SECTION = new Section("Network");

  private static final Syntax<Duration> TIMEOUT =
      Syntax.DURATION.where(
          time -> !time.isZero() && time.toHours() < 24, "must be above zero and under 24h");

  private static final Setting<Endpoint> URL =
      SECTION.declare(
          "url",
          Endpoint::parse,
          "Google's",
          "A private endpoint for BigQuery's REST API.",
          BQ + "url");
  private static final Setting<Endpoint> WRITE_URL =
      SECTION.declare(
          "writeUrl",
          Endpoint::parse,
          "Google's",
          "A private endpoint for the Storage Write API, which audit logs use.");
  private static final Setting<Endpoint> STORAGE_URL =
      SECTION.declare(
          "storageUrl",
          Endpoint::parse,
          "Google's",
          "A private endpoint for Cloud Storage.",
          GCS + "url");
  private static final Setting<Endpoint> TOKEN_URL =
      SECTION.declare(
          "tokenUrl",
          Endpoint::parse,
          "the key's, else Google's",
          "Where a service account's key is exchanged for tokens, with the path, as in"
              + " `https://oauth2-vpc.p.googleapis.com/token`.");
  private static final Setting<Endpoint> IMPERSONATION_URL =
      SECTION.declare(
          "impersonationUrl",
          Endpoint::parse,
          "Google's",
          "A private endpoint for the IAM Credentials API.");
  private static final Setting<String> PROXY_SERVER =
      SECTION.declare(
          "proxyServer",
          Syntax.matching(
              "[\\w.-]+|\\[[\\p{XDigit}:]+]",
              "must be a host name alone, without scheme, user or port"),
          "the JVM's `https.proxyHost`",
          "An HTTP proxy for every `https` connection, those for tokens included.",
          BQ + "proxyServer",
          GCS + "proxyServer");
  private static final Setting<Integer> PROXY_PORT =
      SECTION.declare(
          "proxyPort",
          Syntax.integer(1, 65535),
          "80",
          "The port of `proxyServer`.",
          BQ + "proxyPort",
          GCS + "proxyPort");
  private static final Setting<String> PROXY_USERNAME =
      SECTION.declare(
          "proxyUsername",
          Syntax.TEXT,
          "none",
          "For basic authentication to `proxyServer`.",
          BQ + "proxyUsername",
          GCS + "proxyUsername");
  private static final Setting<Secret> PROXY_PASSWORD =
      SECTION.declare(
          "proxyPassword",
          Syntax.SECRET,
          "none",
          "The password of `proxyUsername`.",
          BQ + "proxyPassword",
          GCS + "proxyPassword");
  private static final Setting<Duration> CONNECTION_TIMEOUT =
      SECTION.declare(
          "connectionTimeout",
          TIMEOUT,
          "20s",
          "How long an attempt to connect may take before it is retried.",
          BQ + "connectionTimeout",
          GCS + "connectionTimeout");
  private static final Setting<Duration> READ_TIMEOUT =
      SECTION.declare(
          "readTimeout",
          TIMEOUT,
          "30s",
          "How long a request may go unanswered before it is retried.",
          BQ + "readTimeout",
          GCS + "readTimeout");

  private NetworkKeys() {}

  static ConnectionSettings read(Given given) {
    Account bigQuery = AccountKeys.forBigQuery(given);
    Identity identity = bigQuery.identity();
    return new ConnectionSettings(
        given.key(Setting.OWN),
        bigQuery,
        AccountKeys.forStorage(given),
        given.find(AccountKeys.IMPERSONATE).orElse(List.of()),
        new ConnectionSettings.Endpoints(
            endpoint(given, URL, identity),
            endpoint(given, WRITE_URL, identity),
            endpoint(given, STORAGE_URL, identity),
            endpoint(given, TOKEN_URL, identity),
            endpoint(given, IMPERSONATION_URL, identity)),
        proxy(given),
        given.get(CONNECTION_TIMEOUT),
        given.get(READ_TIMEOUT));
  }

  private static @Nullable Endpoint endpoint(
      Given given, Setting<Endpoint> setting, Identity identity) {
    Endpoint endpoint = given.find(setting).orElse(null);
    if (endpoint != null && endpoint.isExposed() && !(identity instanceof Identity.Anonymous)) {
      given.problem(
          given.keyInUse(setting)
              + "="
              + endpoint
              + " would send credentials over the network unencrypted. Use https.");
    }
    return endpoint;
  }

  private static ConnectionSettings.@Nullable Proxy proxy(Given given) {
    requireWith(given, PROXY_PORT, PROXY_SERVER);
    requireWith(given, PROXY_USERNAME, PROXY_SERVER);
    requireWith(given, PROXY_PASSWORD, PROXY_USERNAME);
    int port = given.get(PROXY_PORT);
    String user = given.find(PROXY_USERNAME).orElse(null);
    Secret password = given.find(PROXY_PASSWORD).orElse(new Secret(""));
    return given
        .find(PROXY_SERVER)
        .map(host -> new ConnectionSettings.Proxy(host, port, user, password))
        .orElse(null);
  }

  private static void requireWith(Given given, Setting<?> set, Setting<?> needed) {
    if (given.has(set) && !given.has(needed)) {
      given.problem(given.keyInUse(set) + " has no effect without " + given.key(needed) + ".");
    }
  }
}
