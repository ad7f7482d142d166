package io.trailbridge.replay.input.csv;

import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.TableDefinition;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.io.IOUtils;

/**
 * Where a file's rows start and how they are laid out.
 *
 * @param titleLines the lines before the header
 * @param columns for each value of a row, its column's index
 */
record Layout(int titleLines, String separator, List<Integer> columns) {
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
  private static final int MAX_TITLE_LINES = 2000;
  private static final int MAX_HEAD_CHARACTERS = 1 << 20;

  /** A line taken for a header: the names on it, and their columns or -1. */
  private record Candidate(int line, String separator, List<String> names, List<Integer> columns) {
    long known() {
      return columns.stream().filter(index -> index >= 0).distinct().count();
    }
  }

  static CSVFormat format(String separator) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  /**
   * Finds the header among the first lines, which it leaves unread. Empty for a spool of no rows.
   */
  static Optional<Layout> find(
      InputFile file, BufferedReader in, TableDefinition table, CsvOptions options)
      throws IOException {
    List<String> lines = head(in).lines().limit(MAX_TITLE_LINES).toList();
    if (!lines.isEmpty() && lines.getFirst().indexOf(0) >= 0) {
      throw new InputException(
          file.name(),
          "is UTF-16 or is not text; for UTF-16, give " + CsvOptions.CHARACTER_SET + " AL16UTF16");
    }
    List<String> separators =
        options.separator == null ? SEPARATORS : List.of(options.separator.replace("\\t", "\t"));
    int width = table.columns().size();
    if (options.noHeader) {
      String first = lines.stream().filter(line -> !line.isBlank()).findFirst().orElse("");
      String separator =
          separators.stream()
              .filter(each -> split(first, each).size() == width)
              .findFirst()
              .orElse(separators.getFirst());
      return Optional.of(new Layout(0, separator, IntStream.range(0, width).boxed().toList()));
    }
    Map<String, Integer> indexes = new HashMap<>();
    Candidate best = new Candidate(0, "", List.of(), List.of());
    for (int line = 0; line < lines.size(); line++) {
      for (String separator : separators) {
        List<String> names = split(lines.get(line), separator);
        Candidate candidate =
            new Candidate(
                line,
                separator,
                names,
                names.stream().map(name -> indexes.computeIfAbsent(name, table::indexOf)).toList());
        if (candidate.known() == width && names.size() == width) {
          return Optional.of(new Layout(line, separator, candidate.columns()));
        }
        best = candidate.known() > best.known() ? candidate : best;
      }
    }
    if (best.known() == 0
        && lines.stream().anyMatch(line -> line.strip().equalsIgnoreCase("no rows selected"))) {
      return Optional.empty();
    }
    throw mismatch(file, table, best);
  }

  private static String head(BufferedReader in) throws IOException {
    char[] head = new char[MAX_HEAD_CHARACTERS];
    in.mark(head.length + 1);
    int length = IOUtils.read(in, head);
    in.reset();
    return new String(head, 0, length);
  }

  /** The values on a line, without the empty ones that a spreadsheet leaves at its end. */
  private static List<String> split(String line, String separator) {
    try (CSVParser parser = CSVParser.parse(line, format(separator))) {
      List<String> values =
          new ArrayList<>(
              parser.stream().flatMap(record -> record.stream().map(String::strip)).toList());
      while (!values.isEmpty() && values.getLast().isEmpty()) {
        values.removeLast();
      }
      return List.copyOf(values);
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }

  private static InputException mismatch(InputFile file, TableDefinition table, Candidate best) {
    String missing =
        IntStream.range(0, table.columns().size())
            .filter(index -> !best.columns().contains(index))
            .mapToObj(index -> table.columns().get(index).name())
            .collect(joining(", "));
    if (best.known() == 0) {
      return new InputException(
          file.name(),
          "no header names the columns of %s (%s); add one, or give --separator or %s"
              .formatted(table.name(), missing, CsvOptions.NO_HEADER));
    }
    String extra =
        IntStream.range(0, best.names().size())
            .filter(
                i -> best.columns().get(i) < 0 || best.columns().indexOf(best.columns().get(i)) < i)
            .mapToObj(i -> '"' + best.names().get(i) + '"')
            .collect(joining(", "));
    return new InputException(
        file.line(best.line() + 1L),
        "the header does not fit "
            + table.name()
            + (missing.isEmpty() ? "" : "; it lacks " + missing)
            + (extra.isEmpty() ? "" : "; it has " + extra + " too many")
            + ". Select each column once, and SET MARKUP CSV ON so that SQL*Plus cuts no name"
            + " short");
  }
}
