package io.trailbridge.metrics;

import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.jmx.JmxReporter;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Meter;
import io.micrometer.jmx.JmxConfig;
import io.micrometer.jmx.JmxMeterRegistry;
import io.trailbridge.pipeline.PipelineStatus;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** The meters as MBeans named {@code io.trailbridge:pipeline=P[,table="T"],name=N}. */
final class Jmx implements AutoCloseable {
  private final JmxMeterRegistry registry;
  private final Meters meters;

  Jmx(PipelineStatus first) {
    MetricRegistry metrics = new MetricRegistry();
    JmxReporter reporter =
        JmxReporter.forRegistry(metrics)
            .createsObjectNamesWith((type, domain, keys) -> objectName(keys))
            .build();
    registry =
        new JmxMeterRegistry(
            JmxConfig.DEFAULT, Clock.SYSTEM, (id, convention) -> keys(id), metrics, reporter);
    meters = new Meters(registry, first);
  }

  void show(PipelineStatus status) {
    meters.show(status);
  }

  private static String keys(Meter.Id id) {
    String table = id.getTag("table");
    return "pipeline="
        + id.getTag("pipeline")
        + (table == null ? "" : ",table=" + ObjectName.quote(table))
        + ",name="
        + id.getName().replace("trailbridge.", "").replace('.', '_');
  }

  private static ObjectName objectName(String keys) {
    try {
      return new ObjectName("io.trailbridge:" + keys);
    } catch (MalformedObjectNameException e) {
      throw new IllegalArgumentException(keys, e);
    }
  }

  @Override
  public void close() {
    registry.close();
  }
}
