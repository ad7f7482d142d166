package io.trailbridge.config;

/** The settings that make up {@link MetricsSettings}. */
final class MetricsKeys {
  static final Section SECTION = new Section("Metrics");

  private static final Setting<Integer> PROMETHEUS_PORT =
      SECTION.declare(
          "prometheusPort",
          Syntax.integer(1, 65535),
          "none",
          "Serves metrics at `/metrics` on this port. Each Replicat on a host needs its own.");
  private static final Setting<String> PROMETHEUS_HOST =
      SECTION.declare(
          "prometheusHost",
          Syntax.matching("[\\w.:-]+", "must be a host name or address"),
          "127.0.0.1",
          "The address to listen on. The endpoint has no authentication, and shows table names.");

  private MetricsKeys() {}

  static MetricsSettings read(Given given) {
    return new MetricsSettings(
        given.get(PROMETHEUS_HOST), given.find(PROMETHEUS_PORT).orElse(null));
  }
}
