package io.trailbridge.admin;

import io.trailbridge.bigquery.Google;
import io.trailbridge.config.Settings;
import java.time.Duration;

/** Connects on behalf of a person, who will not wait out an outage as Replicat does. */
final class Operator {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Operator() {}

  static Google connect(Settings settings) {
    Google google = Google.connect(settings);
    google.retry().giveUpAfter(PATIENCE);
    return google;
  }
}
