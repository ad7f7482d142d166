package io.trailbridge.bench;

import com.google.common.collect.MoreCollectors;
import java.lang.management.ManagementFactory;
import java.util.List;

/**
 * The whole handler in stage-and-merge mode, with one batch for each run. It is charged for
 * Replicat's thread and the merging thread: all but the upload and the load job, which the baseline
 * does not have.
 */
final class HandlerStaging implements Contender {
  private final Workload workload;
  private final String table;
  private final Trail trail;
  private boolean filled;

  HandlerStaging(Workload workload, Site site, String table) {
    this.workload = workload;
    this.table = table;
    this.trail =
        new Trail(
            site.properties(table)
                .withSetting("mergeInterval", "0")
                .withSetting("metaColumnsTemplate", RowShape.META_TEMPLATE),
            Trail.table(table, workload.shape().sourceColumns()));
  }

  @Override
  public void run() {
    if (filled) {
      trail.truncate();
    }
    workload.rows().forEach(trail::insert);
    trail.commit();
    filled = true;
  }

  @Override
  public long cpu() {
    Thread merging =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().matches("trailbridge-merge.*"))
            .collect(MoreCollectors.onlyElement());
    return Contender.super.cpu()
        + ManagementFactory.getThreadMXBean().getThreadCpuTime(merging.threadId());
  }

  @Override
  public List<?> output(Readback readback) {
    return readback.rows(table);
  }

  @Override
  public void close() {
    trail.close();
  }
}
