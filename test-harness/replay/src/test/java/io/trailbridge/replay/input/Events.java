package io.trailbridge.replay.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.defgen.Definitions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Reads inputs in tests, and spells their events briefly. */
public final class Events {
  private Events() {}

  /** Opens files without definitions, and drops notices. */
  public static Input open(Path... files) {
    return Inputs.open(List.of(files), new Inputs.Options(Definitions.NONE, _ -> {}));
  }

  public static List<TrailEvent> of(Input input) {
    try (Stream<TrailEvent> events = input.events()) {
      return events.toList();
    }
  }

  public static List<RowChange> changes(Input input) {
    return of(input).stream()
        .filter(RowChange.class::isInstance)
        .map(RowChange.class::cast)
        .toList();
  }

  /** Such as {@code U S.T 1,_ > 1,NULL;}, where {@code _} is absent and the semicolon a commit. */
  public static List<String> spelt(Input input) {
    return of(input).stream().map(Events::spelt).toList();
  }

  public static String spelt(TrailEvent event) {
    return switch (event) {
      case RowChange change ->
          Stream.of(
                      change.kind().name().substring(0, 1),
                      change.table().name().toString(),
                      spelt(change.before()),
                      change.kind() == TrailEvent.Kind.UPDATE ? ">" : "",
                      spelt(change.after()))
                  .filter(part -> !part.isEmpty())
                  .collect(joining(" "))
              + (change.last() ? ";" : "");
      case TrailEvent.Ddl ddl -> "DDL " + ddl.object();
      case TrailEvent.Rollback _ -> "ROLLBACK";
    };
  }

  public static String spelt(List<Cell> image) {
    return image.stream().map(Events::spelt).collect(joining(","));
  }

  public static String spelt(Cell cell) {
    return switch (cell) {
      case Cell.Text(String text) -> text;
      case Cell.Binary(ByteBuffer bytes) -> {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        yield "0x" + HexFormat.of().formatHex(copy);
      }
      case Cell.Empty.NULL -> "NULL";
      case Cell.Empty.ABSENT -> "_";
    };
  }

  /** A file that others published. The test is skipped where the samples are absent. */
  public static Path sample(String name) {
    Path file = Path.of("../../../shared/samples").resolve(name);
    assumeTrue(Files.exists(file), "the public samples are not in ../shared/samples");
    return file;
  }

  public static Path write(Path file, String text) {
    return write(file, text.getBytes(UTF_8));
  }

  public static Path write(Path file, byte[] bytes) {
    try {
      return Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }
}
