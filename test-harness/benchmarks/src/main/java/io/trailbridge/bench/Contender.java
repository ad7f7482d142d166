package io.trailbridge.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;

/** One way to handle a workload. */
interface Contender extends AutoCloseable {
  /** Handles every row once, and returns when none is under way. */
  void run() throws IOException;

  /** The clock of the CPU that is charged to it, in nanoseconds. */
  default long cpu() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** Returns the rows of the only run so far, in a form that equals that of its rivals. */
  List<?> output(Readback readback) throws IOException;

  @Override
  default void close() {}

  /** For those that use the network, whose threads count, as do the collector's. */
  static long processCpu() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
  }
}
