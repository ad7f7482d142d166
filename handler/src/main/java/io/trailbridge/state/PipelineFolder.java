package io.trailbridge.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Json;
import io.trailbridge.config.PipelineSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's folder under {@code journalDirectory}. One process holds it at a time, and only its
 * owner can read what is in it.
 */
public final class PipelineFolder implements AutoCloseable {
  private static final String LOCK = "lock";
  private static final String HEAD = "head";
  private static final String SCRATCH = "scratch-";
  private static final String ABANDONED = "abandoned-";
  private static final Pattern CHECKED = Pattern.compile("(\\p{XDigit}{8}) ([^\n]*)\n");

  private final Path path;
  private final @Nullable FileChannel lock;
  private final AtomicLong scratchFiles = new AtomicLong();
  private @Nullable FileChannel head;

  private PipelineFolder(Path path, @Nullable FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static Path pathOf(PipelineSettings pipeline) {
    return pipeline.journalDirectory().resolve(pipeline.name());
  }

  /** The folder, neither created nor locked, for a command that only reads it. */
  public static PipelineFolder toRead(PipelineSettings pipeline) {
    return new PipelineFolder(pathOf(pipeline), null);
  }

  /** Takes the folder, or refuses if the pipeline is running on this host. */
  public static PipelineFolder lock(PipelineSettings pipeline) {
    Path path = pathOf(pipeline);
    try {
      Files.createDirectories(path, ownerOnly(path, "rwx------"));
      FileChannel lock = open(path.resolve(LOCK), CREATE, WRITE);
      if (!tryLock(lock)) {
        lock.close();
        throw new Fault(
            Fault.Kind.ALREADY_RUNNING,
            ("Another process is running pipeline %s from %s. Stop it first. The threads of a"
                    + " coordinated Replicat cannot share a pipeline: use several Replicats, each"
                    + " with its own tables.")
                .formatted(pipeline.name(), path));
      }
      PipelineFolder folder = new PipelineFolder(path, lock);
      folder.list(SCRATCH).forEach(PipelineFolder::delete);
      return folder;
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    }
  }

  /** Opens a file that, if it is created, only its owner can read. */
  public static FileChannel open(Path file, OpenOption... options) throws IOException {
    return FileChannel.open(file, Set.of(options), ownerOnly(file, "rw-------"));
  }

  public static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw Fault.onDisk(file, e);
    }
  }

  public static void writeFully(FileChannel channel, ByteBuffer content, long offset)
      throws IOException {
    for (long at = offset; content.hasRemaining(); ) {
      at += channel.write(content, at);
    }
  }

  /** Fills a buffer, and tells whether the file had enough. */
  public static boolean readFully(FileChannel channel, ByteBuffer into, long offset)
      throws IOException {
    for (long at = offset; into.hasRemaining(); ) {
      int count = channel.read(into, at);
      if (count < 0) {
        return false;
      }
      at += count;
    }
    return true;
  }

  static void requireKnownFormat(String what, int found, int known) {
    if (found > known) {
      throw new Fault(
          Fault.Kind.NEWER_FORMAT,
          "%s has format %s, and this release reads up to %s. Run the newer release that wrote it."
              .formatted(what, found, known));
    }
  }

  public Path path() {
    return path;
  }

  /** A name for a temporary file. Those that a crash leaves are deleted at the next start. */
  public Path scratchFile() {
    return path.resolve(SCRATCH + scratchFiles.incrementAndGet());
  }

  public List<Path> list(String prefix) {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith(prefix))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    }
  }

  /** Replaces a small file in one durable step. */
  public void write(String name, Object value) {
    String json = Json.write(value);
    replace(name, UTF_8.encode(checksum(json.getBytes(UTF_8)) + " " + json + "\n"));
  }

  /** Reads what {@link #write} wrote. Empty if the file is missing or damaged. */
  public <T> Optional<T> read(String name, Class<T> type) {
    Matcher line = CHECKED.matcher(new String(content(name), ISO_8859_1));
    if (!line.lookingAt()) {
      return Optional.empty();
    }
    byte[] json = line.group(2).getBytes(ISO_8859_1);
    return checksum(json).equals(line.group(1))
        ? Optional.of(Json.read(new String(json, UTF_8), type))
        : Optional.empty();
  }

  public Optional<Head> readHead() {
    return Head.parse(content(HEAD));
  }

  /** Only a run's first head is synced, so the file may be behind but never ahead. */
  public void writeHead(Head newHead) {
    try {
      if (head == null) {
        replace(HEAD, newHead.toBytes());
        head = open(path.resolve(HEAD), WRITE);
      } else {
        writeFully(head, newHead.toBytes(), 0);
      }
    } catch (IOException e) {
      throw Fault.onDisk(path.resolve(HEAD), e);
    }
  }

  /** Makes the folder's list of files durable. */
  public void sync() throws IOException {
    if (isPosix(path)) {
      try (FileChannel folder = FileChannel.open(path, READ)) {
        folder.force(true);
      }
    }
  }

  /** Moves what an earlier deployment left into a subfolder, where a person can still find it. */
  void setAside(long epoch) {
    try {
      for (Path file : list("")) {
        String name = file.getFileName().toString();
        if (!name.equals(LOCK) && !name.startsWith(ABANDONED)) {
          Path aside =
              Files.createDirectories(
                  path.resolve(ABANDONED + epoch), ownerOnly(path, "rwx------"));
          Files.move(file, aside.resolve(name), StandardCopyOption.REPLACE_EXISTING);
        }
      }
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    }
  }

  @Override
  public void close() {
    try (lock) {
      if (head != null) {
        head.close();
      }
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    }
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  private void replace(String name, ByteBuffer content) {
    Path draft = scratchFile();
    try {
      try (FileChannel channel = open(draft, CREATE, WRITE, TRUNCATE_EXISTING)) {
        writeFully(channel, content, 0);
        channel.force(false);
      }
      Files.move(draft, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      sync();
    } catch (IOException e) {
      throw Fault.onDisk(path.resolve(name), e);
    }
  }

  /** A missing file has none. */
  private byte[] content(String name) {
    try {
      return Files.readAllBytes(path.resolve(name));
    } catch (NoSuchFileException e) {
      return new byte[0];
    } catch (IOException e) {
      throw Fault.onDisk(path.resolve(name), e);
    }
  }

  private static String checksum(byte[] content) {
    CRC32C crc = new CRC32C();
    crc.update(content);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static FileAttribute<?>[] ownerOnly(Path path, String permissions) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
