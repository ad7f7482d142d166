package io.trailbridge.bench;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Commits whose wall time should hardly depend on how slow BigQuery is. */
enum Latency {
  MANY_TABLES("Audit commit to 50 tables; replies 100 ms late", 50, 1),
  LARGE_COMMIT("Audit commit of 8 MB in 20 appends; replies 100 ms late", 1, 2000),
  BUSY_MERGE("Mirror commit to 5 tables during a merge that takes 5 s", 5, 1);

  private static final int COMMITS = 15;

  final String title;
  private final int tables;
  private final int rows;

  Latency(String title, int tables, int rows) {
    this.title = title;
    this.tables = tables;
    this.rows = rows;
  }

  /** A script of equal transactions. Each gives every table the same number of rows, of 4 kB. */
  SqlScript script(int commits) {
    StringBuilder script = new StringBuilder();
    for (int table = 0; table < tables; table++) {
      script.append(
          "CREATE TABLE shop.t%s (id NUMBER(9) PRIMARY KEY, note VARCHAR2(4000));\n"
              .formatted(table));
    }
    for (int commit = 0; commit < commits; commit++) {
      for (int table = 0; table < tables; table++) {
        script.append(
            "INSERT INTO shop.t%s SELECT LEVEL + %s, RPAD('x', 3900, 'x') FROM dual CONNECT BY LEVEL <= %s;\n"
                .formatted(table, commit * rows, rows));
      }
      script.append("COMMIT;\n");
    }
    return SqlScript.of(script.toString());
  }

  /** A replay that commits after each source transaction. */
  Replay replay(LocalBigQuery bigQuery, Path folder) {
    HandlerProperties properties =
        this == BUSY_MERGE
            ? HandlerProperties.minimal().withSetting("mergeInterval", "1ms")
            : HandlerProperties.minimal().withSetting("auditLogMode", "true");
    return Replay.local(properties, bigQuery, folder).groupOps(1);
  }

  Interceptor slowness() {
    return request -> {
      if (this == BUSY_MERGE) {
        return isMerge(request.sql())
            ? new Decision.DelayJob(Duration.ofSeconds(5))
            : Decision.PROCEED;
      }
      return request.method().equals("AppendRows")
          ? new Decision.DelayReply(Duration.ofMillis(100))
          : Decision.PROCEED;
    };
  }

  static boolean isMerge(@Nullable String sql) {
    return sql != null && sql.contains("MERGE") && sql.contains("_staging_");
  }

  /** The median time from one commit to the next, which includes the local BigQuery's own work. */
  Duration measure(Interceptor service, Path folder) {
    List<Long> ends = new ArrayList<>();
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      bigQuery.setInterceptor(service);
      replay(bigQuery, folder).progress(_ -> ends.add(System.nanoTime())).run(script(COMMITS));
    }
    long[] gaps =
        IntStream.range(ends.size() - COMMITS + 1, ends.size())
            .mapToLong(i -> ends.get(i) - ends.get(i - 1))
            .sorted()
            .toArray();
    return Duration.ofNanos(gaps[gaps.length / 2]);
  }
}
