package io.trailbridge.localbq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.LoadJobConfiguration;
import com.google.cloud.bigquery.TableId;
import io.trailbridge.localbq.engine.Quota;
import io.trailbridge.localbq.engine.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class QuotaTest {
  private static final String INSERT = "INSERT d.t (n) VALUES (1);";

  @RegisterExtension final Fixture f = new Fixture();

  @BeforeEach
  void create() {
    f.local.execute("CREATE TABLE d.t (n INT64)");
  }

  @Test
  void aClientThatWaitsForEachStatementIsNotThrottled() {
    f.run((INSERT + "ALTER TABLE d.t SET OPTIONS (description = 'x');").repeat(30));

    assertThat(f.local.usage().quotaRefusals()).isZero();
  }

  @Test
  void aBurstOfDmlIsRefusedAndUsesUpTheAllowanceForUpdates() {
    f.local.clock().assumeInstantCalls();
    String alter = "ALTER TABLE d.t ADD COLUMN x INT64";

    assertThat(f.refusal(INSERT.repeat(26))).contains("Exceeded rate limits");
    assertThat(f.rows("SELECT COUNT(*) FROM d.t")).isEqualTo("[25]");
    assertThat(f.refusal(alter)).contains("too many table update operations");
    f.local.clock().advance(Duration.ofSeconds(10));
    f.run(alter);
  }

  @Test
  void failedLoadsCountAgainstTheTablesNameForADay(@TempDir Path directory) {
    f.bigQuery.create(
        JobInfo.of(
            LoadJobConfiguration.of(TableId.of("d", "t"), "gs://none/none", FormatOptions.avro())));
    assertThat(f.local.usage().loadJobs()).isOne();

    try (Service service = new Service(directory, Service.Medium.MEMORY)) {
      Runnable load = () -> service.meter().take(Quota.TABLE_MODIFICATIONS, "p.d.t");
      IntStream.range(0, 1_500).forEach(_ -> load.run());
      service.clock().advance(Duration.ofHours(23));
      assertThatThrownBy(load::run).hasMessageContaining("Quota exceeded");
      service.meter().take(Quota.TABLE_MODIFICATIONS, "p.d.other");
      service.clock().advance(Duration.ofHours(1));
      load.run();
    }
  }
}
