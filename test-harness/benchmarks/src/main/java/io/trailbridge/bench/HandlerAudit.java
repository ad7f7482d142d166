package io.trailbridge.bench;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole handler in audit mode, with Replicat's default number of operations in a commit. */
final class HandlerAudit implements Contender {
  private final Workload workload;
  private final String table;
  private final Trail trail;

  HandlerAudit(Workload workload, Site site, String table) {
    this.workload = workload;
    this.table = table;
    this.trail =
        new Trail(
            site.properties(table).withSetting("auditLogMode", "true"),
            Trail.table(table, workload.shape().sourceColumns()));
  }

  @Override
  public void run() {
    List<@Nullable String[]> rows = workload.rows();
    for (int first = 0; first < rows.size(); first += Trail.GROUP_OPERATIONS) {
      rows.subList(first, Math.min(rows.size(), first + Trail.GROUP_OPERATIONS))
          .forEach(trail::insert);
      trail.commit();
    }
  }

  @Override
  public long cpu() {
    return Contender.processCpu();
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
