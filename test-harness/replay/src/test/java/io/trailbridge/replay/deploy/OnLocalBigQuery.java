package io.trailbridge.replay.deploy;

import io.trailbridge.localbq.LocalBigQuery;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty local BigQuery, and a deployment with default settings on it. */
abstract class OnLocalBigQuery {
  @TempDir Path folder;
  LocalBigQuery bigQuery;
  Deployment mirror;
  Deployment audit;

  @BeforeEach
  void start() {
    bigQuery = LocalBigQuery.inMemory();
    mirror = Deployment.of(bigQuery, folder);
    audit = mirror.with("auditLogMode", "true");
  }

  @AfterEach
  void stop() {
    bigQuery.close();
  }
}
