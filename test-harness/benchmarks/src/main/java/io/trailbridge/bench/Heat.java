package io.trailbridge.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.stream.Stream;

/**
 * Times rivals by turns, in a JVM of their own: the servers' CPU stays out of it, and so do the
 * launcher's options.
 */
final class Heat {
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-XX:+UseG1GC",
          "-Xms1g",
          "-Xmx1g",
          "--enable-native-access=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow");
  private static final long ROUND_NANOS = Duration.ofMillis(250).toNanos();
  private static final int ROUNDS = 15;
  private static final int PRIMING_RUNS = 25_000;
  private static final Duration PRIMING_TIME = Duration.ofSeconds(20);

  /** A round in which the JIT compiler worked for less than this is taken to be warm. */
  private static final long QUIET_MILLIS = 25;

  /** In a row, since a long compilation is counted only when it ends. */
  private static final int QUIET_ROUNDS = 4;

  private Heat() {}

  /** Returns each entrant's nanoseconds of CPU for a row of each shape. */
  static Map<RowShape, Map<Entrant, Double>> run(
      Collection<Entrant> rivals, Collection<RowShape> shapes, Workload.KeyOrder keys, Site site)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_OPTIONS);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Heat.class.getName(),
            names(rivals),
            names(shapes)));
    Stream.of(site.rest(), site.write(), site.insertAll(), site.folder())
        .forEach(place -> command.add(place.toString()));
    command.add(keys.name());
    Process jvm =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Map<RowShape, Map<Entrant, Double>> results = new EnumMap<>(RowShape.class);
    for (String line : jvm.inputReader().readAllLines()) {
      String[] words = line.split(" ", -1);
      results
          .computeIfAbsent(RowShape.valueOf(words[0]), _ -> new EnumMap<>(Entrant.class))
          .put(Entrant.valueOf(words[1]), Double.valueOf(words[2]));
    }
    if (jvm.waitFor() != 0) {
      throw new IOException("The JVM that times " + rivals + " failed");
    }
    return results;
  }

  /** The other side of {@link #run}. */
  static void main(String[] arguments) {
    LogManager.getLogManager().getLogger("").setLevel(Level.SEVERE);
    List<Entrant> rivals = Stream.of(arguments[0].split(",", -1)).map(Entrant::valueOf).toList();
    Site site =
        new Site(
            URI.create(arguments[2]),
            URI.create(arguments[3]),
            URI.create(arguments[4]),
            Path.of(arguments[5]));
    // The clients' threads would keep the JVM alive, after a fault as after success.
    Thread.currentThread()
        .setUncaughtExceptionHandler((thread, fault) -> {
          thread.getThreadGroup().uncaughtException(thread, fault);
          System.exit(1);
        });
    if (rivals.getFirst().heat() == Entrant.AUDIT) {
      rivals.forEach(entrant -> prime(entrant, site));
    }
    Stream.of(arguments[1].split(",", -1))
        .map(RowShape::valueOf)
        .forEach(shape -> time(rivals, shape, Workload.KeyOrder.valueOf(arguments[6]), site));
    System.exit(0);
  }

  private static void time(
      List<Entrant> rivals, RowShape shape, Workload.KeyOrder keys, Site site) {
    Workload workload = Workload.of(shape, rivals.getFirst().rows(shape), keys);
    List<Contender> contenders = new ArrayList<>();
    double[][] rounds = new double[rivals.size()][ROUNDS];
    try {
      for (Entrant entrant : rivals) {
        contenders.add(entrant.create(workload, site, entrant.table(shape)));
      }
      warmUp(contenders, rivals.getFirst().warmUpRounds());
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < rivals.size(); i++) {
          rounds[i][round] = round(contenders.get(i)) / workload.rows().size();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      contenders.forEach(Contender::close);
    }
    for (int i = 0; i < rivals.size(); i++) {
      Arrays.sort(rounds[i]);
      System.out.println(shape.name() + " " + rivals.get(i) + " " + rounds[i][ROUNDS / 2]);
    }
  }

  /** Code that runs once for a request is compiled only after thousands, so these are tiny. */
  private static void prime(Entrant entrant, Site site) {
    Workload fewRows = Workload.of(RowShape.TYPICAL, Trail.TRANSACTION_OPERATIONS);
    try (Contender contender = entrant.create(fewRows, site, entrant + "_PRIMER")) {
      long deadline = System.nanoTime() + PRIMING_TIME.toNanos();
      for (int run = 0; run < PRIMING_RUNS && System.nanoTime() < deadline; run++) {
        contender.run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** By turns, as they are timed: rivals share library code, and have it compiled again. */
  private static void warmUp(List<Contender> contenders, int mostRounds) throws IOException {
    for (int round = 0, quiet = 0; quiet < QUIET_ROUNDS && round < mostRounds; round++) {
      long compiling = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
      for (Contender contender : contenders) {
        double _ = round(contender);
      }
      long compiled = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
      quiet = compiled - compiling < QUIET_MILLIS ? quiet + 1 : 0;
    }
  }

  /** Returns the CPU of one run, as the mean of as many as fill a round. */
  private static double round(Contender contender) throws IOException {
    long start = contender.cpu();
    int runs = 0;
    long used;
    do {
      contender.run();
      runs++;
      used = contender.cpu() - start;
    } while (used < ROUND_NANOS);
    return (double) used / runs;
  }

  private static String names(Collection<? extends Enum<?>> constants) {
    return constants.stream().map(Enum::name).collect(joining(","));
  }
}
