package io.trailbridge.replay.scenario;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.sql.SourceTable;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.replicat.Abend;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import io.trailbridge.replay.scenario.Scenario.Batches;
import io.trailbridge.replay.scenario.Scenario.Check;
import io.trailbridge.replay.scenario.Scenario.Step;
import io.trailbridge.replay.scenario.Scenario.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs a scenario in one variant. */
public record ScenarioRun(Scenario scenario, Variant variant, Site site) {
  private static final Pattern TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d*?)0*)?(Z?)");

  /**
   * Replays each step twice: a repeated input must change nothing, and a stop must not be skipped.
   *
   * @throws AssertionError at the first thing that does not hold
   */
  public void verify() {
    int number = 0;
    for (Step step : scenario.steps()) {
      number++;
      step.preparation().forEach(site.warehouse()::execute);
      SqlScript model = step.model();
      List<SourceTable> source = model == null ? List.of() : model.finalTables();
      for (String pass : List.of("first", "second")) {
        String place =
            "%s [%s], step %d, %s pass: "
                .formatted(scenario.file().getFileName(), variant, number, pass);
        replay(step, place);
        List<String> faults =
            new ArrayList<>(
                new MirrorCheck(site.warehouse(), UnaryOperator.identity()).differences(source));
        step.checks()
            .forEach(check ->
                difference(check).ifPresent(text -> faults.add(check.sql() + ": " + text)));
        if (!faults.isEmpty()) {
          throw new AssertionError(place + String.join("\n", faults));
        }
      }
    }
  }

  private void replay(Step step, String place) {
    try {
      configure(step).run(step.input());
    } catch (Abend | InputException stop) {
      String message = String.valueOf(stop.getMessage());
      if (step.stops().isEmpty() || !step.stops().stream().allMatch(message::contains)) {
        throw new AssertionError(
            place
                + (step.stops().isEmpty() ? "" : "should name " + step.stops() + ", but ")
                + "stopped with: "
                + message,
            stop);
      }
      return;
    }
    if (!step.stops().isEmpty()) {
      throw new AssertionError(place + "should stop, naming " + step.stops());
    }
  }

  private Replay configure(Step step) {
    HandlerProperties properties =
        variant.batches() == Batches.MERGE_AT_EACH_COMMIT
            ? step.properties().withSetting("mergeInterval", "0")
            : step.properties();
    Replay replay = site.replay(properties, step.parameters()).images(variant.images());
    return switch (variant.batches()) {
      case DEFAULT_GROUPS -> replay;
      case MERGE_AT_EACH_COMMIT -> replay.groupOps(1);
      case CHAOS -> replay.groupOps(2).chaos(variant.seed());
    };
  }

  private Optional<String> difference(Check check) {
    Optional<Warehouse.Rows> result = site.warehouse().query(check.sql());
    if (result.isEmpty()) {
      return Optional.of("the table does not exist");
    }
    IntPredicate numeric =
        column ->
            check.rows().stream()
                .anyMatch(row -> column < row.size() && row.get(column) instanceof Number);
    List<List<@Nullable Object>> expected =
        check.rows().stream().map(row -> comparable(row, numeric)).toList();
    List<List<@Nullable Object>> found =
        result.get().values().stream().map(row -> comparable(row, numeric)).toList();
    boolean misordered = check.sql().contains("ORDER BY") && !expected.equals(found);
    return RowDifference.between(expected, found)
        .or(() ->
            misordered
                ? Optional.of("the right rows in the wrong order: " + found)
                : Optional.empty());
  }

  private static List<@Nullable Object> comparable(
      List<? extends @Nullable Object> row, IntPredicate numeric) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object value : row) {
      values.add(
          value == null
              ? null
              : numeric.test(values.size())
                  ? RowDifference.number(value.toString())
                  : trimmed(value.toString()));
    }
    return values;
  }

  /** A time without the zeros at the end of its fraction. Other text stays as it is. */
  private static String trimmed(String text) {
    Matcher time = TIME.matcher(text);
    return time.matches() ? time.replaceFirst("$1.$2$3") : text;
  }
}
