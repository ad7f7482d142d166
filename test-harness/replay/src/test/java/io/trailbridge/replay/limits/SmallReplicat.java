package io.trailbridge.replay.limits;

import com.sun.management.UnixOperatingSystemMXBean;
import io.trailbridge.replay.limits.Workload.Change;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Objects;

/** A Replicat in a JVM of its own, so that the heap and threads it reports are not BigQuery's. */
final class SmallReplicat {
  static final int TABLES = 5;
  static final int SAMPLES = 5;

  /** What it is given to do. */
  enum Job {
    /**
     * One transaction: half inserts, then a quarter key changes, an eighth each updates and
     * deletes.
     */
    ONE_TRANSACTION,
    /** A commit for each operation, with a line of heap, threads and open files every so often. */
    MANY_COMMITS
  }

  private SmallReplicat() {}

  /** The arguments are the job, the mode, the operations, the two URLs and a folder. */
  public static void main(String[] arguments) {
    long count = Long.parseLong(arguments[2]);
    HandlerProperties properties =
        Mode.valueOf(arguments[1])
            .properties()
            .local(arguments[3], arguments[4], Path.of(arguments[5]));
    switch (Job.valueOf(arguments[0])) {
      case ONE_TRANSACTION ->
          Replay.live(properties).run(new Workload(count, count, i -> change(i, count / 2)));
      case MANY_COMMITS ->
          Replay.live(properties.withSetting("mergeInterval", "250ms"))
              .groupOps(1)
              .progress(checkpoint -> {
                if (checkpoint.operations() % (count / SAMPLES) == 0) {
                  sample();
                }
              })
              .run(new Workload(count, 1, i -> Change.insert((int) (i % TABLES), i, "note " + i)));
    }
  }

  private static Change change(long index, long rows) {
    long id = index % rows;
    if (index < rows) {
      return Change.insert(0, id, "note of row " + id);
    }
    return switch ((int) (id % 4)) {
      case 0 -> Change.update(0, id, "changed");
      case 1 -> Change.delete(0, id);
      default -> Change.move(0, id, id + rows);
    };
  }

  private static void sample() {
    System.gc();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .map(pool -> pool.getCollectionUsage())
            .filter(Objects::nonNull)
            .mapToLong(usage -> usage.getUsed())
            .sum();
    long files =
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getOpenFileDescriptorCount()
            : 0;
    System.out.println(
        heap + " " + ManagementFactory.getThreadMXBean().getThreadCount() + " " + files);
  }
}
