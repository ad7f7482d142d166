package io.trailbridge.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;

/** Draws how many times less the handler uses than each baseline, as an SVG bar chart. */
final class Chart {
  private static final int WIDTH = 760;
  private static final int LEFT = 330;
  private static final int LONGEST_BAR = 370;
  private static final int TOP = 48;
  private static final int LINE = 20;
  private static final int GAP = 14;

  private Chart() {}

  static String of(List<Result> results) {
    List<Result> shown = results.stream().filter(result -> !result.comparison().isBound()).toList();
    double scale =
        LONGEST_BAR
            / shown.stream()
                .mapToDouble(result -> Math.max(result.ratio(), result.comparison().target))
                .max()
                .orElse(1);
    StringBuilder bars = new StringBuilder();
    int y = TOP - GAP;
    Comparison group = null;
    for (Result result : shown) {
      if (result.comparison() != group) {
        group = result.comparison();
        y += GAP;
        bars.append(element("<text x='16' y='%d'>%s</text>", y + 13, group.title));
      }
      double length = result.ratio() * scale;
      bars.append(
              element(
                  "<text x='%d' y='%d' text-anchor='end' fill='#59636e'>%s</text>",
                  LEFT - 8, y + 13, result.shape()))
          .append(
              element(
                  "<rect x='%d' y='%d' width='%.1f' height='16' fill='#3b7dd8'/>", LEFT, y, length))
          .append(
              element(
                  "<path d='M%.1f %dv%d' stroke='#1f2328'/>",
                  LEFT + group.target * scale, y - 2, LINE))
          .append(
              element(
                  "<text x='%.1f' y='%d'>%.1f×</text>",
                  LEFT + Math.max(length, group.target * scale) + 6, y + 13, result.ratio()));
      y += LINE;
    }
    return element(
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13' fill='#1f2328'>
        <rect width='100%%' height='100%%' fill='#fff'/>
        <text x='16' y='26' font-weight='bold'>Times less client CPU, or fewer modelled bytes billed, than each baseline. Lines mark targets.</text>
        %s</svg>\
        """,
        WIDTH, y + GAP, bars);
  }

  @FormatMethod
  private static String element(String format, Object... values) {
    return String.format(Locale.ROOT, format, values) + "\n";
  }
}
