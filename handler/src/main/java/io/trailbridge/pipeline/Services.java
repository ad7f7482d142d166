package io.trailbridge.pipeline;

import io.trailbridge.bigquery.Google;
import io.trailbridge.config.Settings;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Targets;

/** What either protocol works with, once the pipeline is claimed. */
public record Services(
    Settings settings, Google google, StateTable state, PipelineFolder folder, Targets targets) {}
