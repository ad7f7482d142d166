package io.trailbridge.bench;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.json.JsonMapper;

/** The ways to print results. */
enum Report {
  TABLE,
  JSONL;

  private static final String LINE = "%-22s  %-7s  %13s  %13s  %-6s  %5s  %s";

  void print(List<Result> results, PrintWriter out) {
    if (this == TABLE) {
      out.println(
          LINE.formatted("comparison", "shape", "handler", "baseline", "unit", "ratio", "target"));
    }
    results.forEach(result -> out.println(this == TABLE ? line(result) : json(result)));
  }

  private static String line(Result result) {
    Comparison comparison = result.comparison();
    return LINE.formatted(
        comparison,
        result.shape(),
        String.format(Locale.ROOT, "%,.0f", result.handler()),
        String.format(Locale.ROOT, "%,.0f", result.baseline()),
        result.unit(),
        String.format(Locale.ROOT, "%.2f", result.ratio()),
        (comparison.isBound() ? "at most " : "at least ")
            + comparison.target
            + (result.meetsTarget() ? "" : ": missed"));
  }

  private static String json(Result result) {
    return JsonMapper.shared()
        .createObjectNode()
        .put("comparison", result.comparison().toString())
        .put("shape", result.shape().toString())
        .put("ratio", result.ratio())
        .put("handler", Math.round(result.handler()))
        .put("baseline", Math.round(result.baseline()))
        .put("unit", result.unit())
        .put("target", result.comparison().target)
        .put("met", result.meetsTarget())
        .toString();
  }
}
