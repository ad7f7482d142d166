package io.trailbridge.replay.input;

import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.input.json.JsonCapture;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.input.trail.BinaryTrail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens input files as one trail, whatever their format. */
public final class Inputs {
  private static final Pattern TRAIL_FILE_NAME = Pattern.compile("\\w\\w(\\d{6}|\\d{9})(\\.gz)?");

  private Inputs() {}

  /**
   * What a reader needs beside the files.
   *
   * @param notices told, once each, what was inferred, left out or put right
   */
  public record Options(Definitions definitions, Consumer<String> notices) {}

  private enum Format {
    TRAIL("a binary trail"),
    JSON("JSON"),
    SQL("a SQL script");

    private final String description;

    Format(String description) {
      this.description = description;
    }

    static Format of(InputFile file) {
      if (file.name().toLowerCase(Locale.ROOT).endsWith(".sql")) {
        return SQL;
      }
      return BinaryTrail.startsLikeOne(file) || hasTrailName(file.path()) ? TRAIL : JSON;
    }
  }

  /** Opens files or folders of one format; {@code -} is standard input. */
  public static Input open(List<Path> inputs, Options options) {
    List<InputFile> files = inputs.stream().flatMap(path -> filesAt(path).stream()).toList();
    Format format = Format.of(files.getFirst());
    for (InputFile file : files) {
      if (Format.of(file) != format) {
        throw new InputException(
            file.name(),
            "is not %s, as %s is; give one format at a time"
                .formatted(format.description, files.getFirst().name()));
      }
    }
    return switch (format) {
      case TRAIL -> new BinaryTrail(files, options);
      case JSON -> new JsonCapture(files, options);
      case SQL -> new SqlScript(files.stream().map(InputFile::path).toList(), 0);
    };
  }

  /** A file, or else a folder's trail files, or else all its visible files, in order of name. */
  private static List<InputFile> filesAt(Path path) {
    InputFile given = InputFile.of(path);
    if (!Files.isDirectory(given.path())) {
      return List.of(given);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> visible =
          entries
              .filter(entry -> Files.isRegularFile(entry) && !nameOf(entry).startsWith("."))
              .sorted()
              .toList();
      if (visible.isEmpty()) {
        throw new InputException(given.name(), "the folder holds no files");
      }
      List<Path> trail = visible.stream().filter(Inputs::hasTrailName).toList();
      List<String> prefixes =
          trail.stream().map(file -> nameOf(file).substring(0, 2)).distinct().toList();
      if (prefixes.size() > 1) {
        throw new InputException(
            given.name(),
            "the folder holds the trails %s; name the files of one, such as %s*"
                .formatted(String.join(", ", prefixes), path.resolve(prefixes.getFirst())));
      }
      return (trail.isEmpty() ? visible : trail).stream().map(InputFile::of).toList();
    } catch (IOException e) {
      throw given.unreadable(e);
    }
  }

  private static boolean hasTrailName(Path file) {
    return TRAIL_FILE_NAME.matcher(nameOf(file)).matches();
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
