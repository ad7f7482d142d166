package io.trailbridge.replay.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.Inputs;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.HandlerProperties;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A scenario file: an Oracle-style script, with directives in comments that say how to replay it
 * and what must result. docs/testing.md lists them.
 *
 * @param images the kinds of image under which it holds
 */
public record Scenario(Path file, List<Images> images, List<Step> steps) {
  private static final Pattern DIRECTIVE = Pattern.compile("--@ *(\\w+) *(.*)");
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** Settings under which a mirror is not meant to equal its source table. */
  private static final Pattern ALTERS_MIRROR =
      Pattern.compile(
          ".*\\.(auditLogMode|includeDeletedColumn|adjustScale|skipInvalidRows|datasetId|name\\..*)");

  /**
   * One replay, and what must hold after it.
   *
   * @param preparation BigQuery statements to run first
   * @param stops words of the message with which the replay must stop; empty if it must not
   * @param model the script whose final tables the mirror must equal, if any
   */
  public record Step(
      List<String> preparation,
      HandlerProperties properties,
      @Nullable Parameters parameters,
      Input input,
      List<String> stops,
      List<Check> checks,
      @Nullable SqlScript model) {}

  /** A query and its rows. A value is null, text or a number. */
  public record Check(String sql, List<List<@Nullable Object>> rows) {}

  /** One way to deliver a scenario, which must make no difference to its result. */
  public record Variant(Images images, Batches batches, long seed) {
    @Override
    public String toString() {
      return (images + " images, " + batches + (batches == Batches.CHAOS ? " " + seed : ""))
          .toLowerCase(Locale.ROOT)
          .replace('_', ' ');
    }
  }

  /** Where a variant cuts the trail. */
  public enum Batches {
    DEFAULT_GROUPS,
    MERGE_AT_EACH_COMMIT,
    CHAOS
  }

  public static Scenario read(Path file) {
    Reader reader = new Reader(file);
    InputFile source = InputFile.of(file);
    List<String> lines = source.text(UTF_8, 64).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        reader.accept(lines.get(i));
      } catch (IllegalArgumentException | JacksonException e) {
        throw new InputException(source.line(i + 1), String.valueOf(e.getMessage()), e);
      }
    }
    reader.endStep();
    return new Scenario(file, reader.images, List.copyOf(reader.steps));
  }

  /** The defaults, a merge for each source transaction under each kind of image, and chaos. */
  public List<Variant> variants(int chaosSeeds) {
    List<Variant> variants = new ArrayList<>();
    variants.add(new Variant(images.getFirst(), Batches.DEFAULT_GROUPS, 0));
    images.forEach(kind -> variants.add(new Variant(kind, Batches.MERGE_AT_EACH_COMMIT, 0)));
    // Each scenario has seeds of its own, so that few seeds still try many schedules.
    long first = Math.abs(String.valueOf(file.getFileName()).hashCode() % 100_000);
    LongStream.range(first, first + chaosSeeds)
        .forEach(seed -> variants.add(new Variant(images.getFirst(), Batches.CHAOS, seed)));
    return variants;
  }

  /** The script, settings and files carry over from one step to the next. The checks do not. */
  private static final class Reader {
    private final Path file;
    private final List<Step> steps = new ArrayList<>();
    private final StringBuilder script = new StringBuilder();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, Path> files = new HashMap<>();
    private final List<Path> inputs = new ArrayList<>();
    private final List<String> preparation = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private List<Images> images = List.of(Images.COMPRESSED, Images.FULL);
    private List<String> stops = List.of();
    private boolean differs;

    Reader(Path file) {
      this.file = file;
    }

    void accept(String line) {
      script.append(line).append('\n');
      Matcher directive = DIRECTIVE.matcher(line.strip());
      if (!directive.matches()) {
        return;
      }
      String rest = directive.group(2);
      switch (directive.group(1)) {
        case "set" -> set(rest.split("=", 2));
        case "defs", "params", "properties" ->
            files.put(directive.group(1), file.resolveSibling(rest));
        case "input" -> inputs.add(file.resolveSibling(rest));
        case "images" -> images = List.of(Images.valueOf(rest.toUpperCase(Locale.ROOT)));
        case "bigquery" -> preparation.add(rest);
        case "stops" -> stops = List.of(rest.split("\\s+"));
        case "query" -> checks.add(new Check(rest, new ArrayList<>()));
        case "row" -> row(rest);
        case "differs" -> differs = true;
        case "then" -> endStep();
        default -> throw new IllegalArgumentException("unknown directive " + directive.group(1));
      }
    }

    private void set(String[] keyAndValue) {
      if (keyAndValue.length < 2) {
        throw new IllegalArgumentException("set takes KEY=VALUE");
      }
      settings.put(keyAndValue[0], keyAndValue[1]);
    }

    private void row(String json) {
      if (checks.isEmpty()) {
        throw new IllegalArgumentException("a row must follow a query");
      }
      checks
          .getLast()
          .rows()
          .add(Arrays.<@Nullable Object>asList(JSON.readValue(json, Object[].class)));
    }

    void endStep() {
      Input input =
          inputs.isEmpty() ? SqlScript.of(file.toString(), script.toString()) : openInputs();
      boolean mirrored =
          !differs
              && stops.isEmpty()
              && files.isEmpty()
              && settings.keySet().stream().noneMatch(ALTERS_MIRROR.asMatchPredicate());
      SqlScript model = mirrored && input instanceof SqlScript source ? source : null;
      if (model == null && checks.isEmpty() && stops.isEmpty()) {
        throw new InputException(file.toString(), "step " + (steps.size() + 1) + " checks nothing");
      }
      HandlerProperties properties =
          file("properties").map(HandlerProperties::read).orElse(HandlerProperties.minimal());
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        properties = properties.with(setting.getKey(), setting.getValue());
      }
      steps.add(
          new Step(
              List.copyOf(preparation),
              properties,
              file("params").map(Parameters::read).orElse(null),
              input,
              stops,
              List.copyOf(checks),
              model));
      // As at the end of a file, the work so far commits.
      script
          .deleteCharAt(script.length() - 1)
          .insert(script.lastIndexOf("\n") + 1, ";COMMIT;")
          .append('\n');
      inputs.clear();
      preparation.clear();
      checks.clear();
      stops = List.of();
    }

    private Input openInputs() {
      return Inputs.open(
          List.copyOf(inputs),
          new Inputs.Options(
              file("defs").map(Definitions::read).orElse(Definitions.NONE), _ -> {}));
    }

    private Optional<Path> file(String directive) {
      return Optional.ofNullable(files.get(directive));
    }
  }
}
