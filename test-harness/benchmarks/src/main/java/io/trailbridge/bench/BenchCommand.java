package io.trailbridge.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.cli.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Checks that rivals write equal rows, and then measures them. This process holds the servers. */
@Command(
    name = "bench",
    description =
        "Measure the handler's CPU and bytes billed beside baselines. It takes a few minutes.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  trailbridge bench",
      "  trailbridge bench --comparison audit-vs-json-writer --shape typical"
    })
@SuppressWarnings("NullAway.Init")
public final class BenchCommand implements Plugin {
  @Spec CommandSpec command;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default) or jsonl.")
  Report report = Report.TABLE;

  @Option(
      names = "--comparison",
      split = ",",
      paramLabel = "NAME",
      description = "Only these, of: ${COMPLETION-CANDIDATES}.")
  EnumSet<Comparison> comparisons = EnumSet.allOf(Comparison.class);

  @Option(
      names = "--shape",
      split = ",",
      paramLabel = "NAME",
      description = "Time only these rows, of: ${COMPLETION-CANDIDATES}.")
  EnumSet<RowShape> shapes = EnumSet.allOf(RowShape.class);

  @Option(
      names = "--keys",
      paramLabel = "rising|scattered",
      description = "The order of the rows' keys. Default: rising, as from a sequence.")
  Workload.KeyOrder keys = Workload.KeyOrder.RISING;

  @Option(names = "--chart", paramLabel = "FILE.svg", description = "Also draw the ratios.")
  @Nullable Path chart;

  @Option(names = "--latency", description = "Instead, time commits while BigQuery answers slowly.")
  boolean latency;

  public BenchCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("trailbridge-bench");
    try {
      if (latency) {
        timeCommits(folder);
      } else {
        compare(folder);
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return ExitCode.OK;
  }

  private void timeCommits(Path folder) throws IOException {
    for (Latency commit : Latency.values()) {
      Duration slow = commit.measure(commit.slowness(), Files.createTempDirectory(folder, "slow"));
      Duration prompt =
          commit.measure(Interceptor.NONE, Files.createTempDirectory(folder, "prompt"));
      command
          .commandLine()
          .getOut()
          .printf(
              "%s: %s ms, against %s ms with no delay%n",
              commit.title, slow.toMillis(), prompt.toMillis());
    }
  }

  private void compare(Path folder) throws IOException, InterruptedException {
    Map<Entrant, List<Comparison>> heats = new EnumMap<>(Entrant.class);
    for (Comparison comparison : comparisons) {
      comparison
          .baseline()
          .ifPresent(baseline ->
              heats.computeIfAbsent(baseline.heat(), _ -> new ArrayList<>()).add(comparison));
    }
    List<Result> results = new ArrayList<>();
    for (Map.Entry<Entrant, List<Comparison>> heat : heats.entrySet()) {
      results.addAll(time(heat.getKey(), heat.getValue(), folder));
    }
    if (comparisons.contains(Comparison.BILLED_VS_UNPRUNED)) {
      results.add(bill(folder));
    }
    results.sort(Comparator.comparing(Result::comparison).thenComparing(Result::shape));
    report.print(results, command.commandLine().getOut());
    if (chart != null) {
      Files.writeString(chart, Chart.of(results));
    }
  }

  private List<Result> time(Entrant handler, List<Comparison> heat, Path folder)
      throws IOException, InterruptedException {
    announce(heat);
    Set<Entrant> rivals = EnumSet.of(handler);
    heat.forEach(comparison -> rivals.add(comparison.baseline().orElseThrow()));
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      Site site = Site.of(bigQuery, Files.createTempDirectory(folder, "checked"));
      for (RowShape shape : shapes) {
        new Readback(bigQuery, site, shape).requireEqual(rivals);
      }
    }
    List<Result> results = new ArrayList<>();
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory();
        Drain drain = new Drain()) {
      Heat.run(rivals, shapes, keys, drain.under(Site.of(bigQuery, folder)))
          .forEach((shape, cpu) ->
              heat.forEach(comparison ->
                  results.add(
                      new Result(
                          comparison,
                          shape,
                          requireNonNull(cpu.get(handler)),
                          requireNonNull(cpu.get(comparison.baseline().orElseThrow()))))));
    }
    return results;
  }

  private Result bill(Path folder) throws InterruptedException {
    announce(List.of(Comparison.BILLED_VS_UNPRUNED));
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      Bill bill = Bill.measure(bigQuery, Site.of(bigQuery, folder), Bill.DAYS, Bill.ROWS_PER_DAY);
      return new Result(
          Comparison.BILLED_VS_UNPRUNED,
          Bill.SHAPE,
          (double) bill.handler(),
          (double) bill.plain());
    }
  }

  private void announce(List<Comparison> next) {
    command
        .commandLine()
        .getErr()
        .println(
            next.stream().map(Comparison::toString).collect(joining(" and ", "Measuring ", "...")));
  }
}
