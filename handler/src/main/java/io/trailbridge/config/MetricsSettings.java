package io.trailbridge.config;

import org.jspecify.annotations.Nullable;

/**
 * Where metrics are published, beside JMX.
 *
 * @param prometheusPort null for no Prometheus endpoint
 */
public record MetricsSettings(String prometheusHost, @Nullable Integer prometheusPort) {}
