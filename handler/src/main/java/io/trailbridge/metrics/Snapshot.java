package io.trailbridge.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Json;
import io.trailbridge.config.PipelineSettings;
import io.trailbridge.pipeline.PipelineStatus;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The status that a Replicat leaves in its folder. The state table cannot serve for this, since a
 * healthy audit log does not write it and a waiting pipeline cannot.
 *
 * @param process the writer while it runs, and null once it has stopped
 */
public record Snapshot(@Nullable Writer process, PipelineStatus status) {
  private static final String FILE = "status.json";

  /** A process. Its start time tells it from a later one with the same id. */
  public record Writer(long id, @Nullable Instant started) {
    static Writer of(ProcessHandle process) {
      return new Writer(process.pid(), process.info().startInstant().orElse(null));
    }
  }

  /** Empty if there is none, or if a power cut has torn it. */
  public static Optional<Snapshot> read(PipelineSettings pipeline) {
    Path file = PipelineFolder.pathOf(pipeline).resolve(FILE);
    try {
      return Optional.of(Json.read(Files.readString(file), Snapshot.class));
    } catch (NoSuchFileException | JacksonException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Fault.onDisk(file, e);
    }
  }

  public boolean writerIsAlive() {
    Writer writer = process;
    return writer != null
        && ProcessHandle.of(writer.id())
            .map(Writer::of)
            .filter(now -> startedTogether(writer, now))
            .isPresent();
  }

  /** Linux derives start times from the boot time, which moves a little as the clock is set. */
  private static boolean startedTogether(Writer first, Writer second) {
    return first.started() == null
        || second.started() == null
        || Duration.between(first.started(), second.started()).abs().toSeconds() < 60;
  }

  void write(PipelineSettings pipeline) throws IOException {
    Path file = PipelineFolder.pathOf(pipeline).resolve(FILE);
    Path draft = file.resolveSibling(FILE + ".new");
    try (FileChannel channel = PipelineFolder.open(draft, CREATE, WRITE, TRUNCATE_EXISTING)) {
      PipelineFolder.writeFully(channel, UTF_8.encode(Json.write(this)), 0);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
