package io.trailbridge.localbq;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs the service as a process of its own. It prints {@code rest=URL} and {@code write=URL}, and
 * ends when its standard input does.
 */
public final class LocalBigQueryServer {
  private static final String USAGE = "Options: [--dir DIRECTORY] [--latency-ms N] [--job-ms N]";

  private LocalBigQueryServer() {}

  public static void main(String[] arguments) throws IOException {
    Map<String, String> options = new HashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      if (i + 1 == arguments.length
          || !(arguments[i] + " " + arguments[i + 1])
              .matches("--dir .+|--(latency|job)-ms \\d{1,9}")) {
        System.err.println(USAGE);
        System.exit(2);
      }
      options.put(arguments[i], arguments[i + 1]);
    }
    String directory = options.get("--dir");
    Duration latency = Duration.ofMillis(Long.parseLong(options.getOrDefault("--latency-ms", "0")));
    Duration job = Duration.ofMillis(Long.parseLong(options.getOrDefault("--job-ms", "0")));
    try (LocalBigQuery service =
        directory == null ? LocalBigQuery.inMemory() : LocalBigQuery.start(Path.of(directory))) {
      service.setInterceptor(request ->
          request.startsJob() && job.isPositive()
              ? new Decision.DelayJob(job)
              : latency.isPositive() ? new Decision.DelayReply(latency) : Decision.PROCEED);
      System.out.println("rest=" + service.restUrl());
      System.out.println("write=" + service.writeUrl());
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (ServiceException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
