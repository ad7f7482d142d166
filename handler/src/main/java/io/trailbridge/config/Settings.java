package io.trailbridge.config;

/** Everything that a properties file tells the handler, checked. */
public record Settings(
    PipelineSettings pipeline,
    TargetSettings target,
    ValueSettings values,
    MergeSettings merge,
    ConnectionSettings connection,
    TableRules tables,
    MetricsSettings metrics) {}
