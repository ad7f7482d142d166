package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.ServiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The service's folder, which this process alone holds while it is open. */
public final class Folder implements AutoCloseable {
  /** Closing a second channel to a locked file would drop the process's lock, so none is opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  Folder(Path directory) {
    try {
      root = Files.createDirectories(directory).toRealPath();
      if (!HELD.add(root)) {
        throw inUse();
      }
      lock = lock();
      delete(scratch());
      Files.createDirectories(scratch());
      Files.createDirectories(objects());
    } catch (IOException e) {
      throw ServiceException.invalid(
          "Cannot keep the local BigQuery's data in " + directory + ": " + e);
    }
  }

  /** Deletes a file or a tree, if it is there. */
  public static void delete(Path path) {
    if (!Files.exists(path)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(path)) {
      for (Path each : tree.toList().reversed()) {
        Files.delete(each);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path database() {
    return root.resolve("bigquery.duckdb");
  }

  Path objects() {
    return root.resolve("objects");
  }

  /** For uploads and spills. It is emptied at each start. */
  Path scratch() {
    return root.resolve("bigquery.scratch");
  }

  @Override
  public void close() {
    try (lock) {
      delete(scratch());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(root);
    }
  }

  private FileChannel lock() throws IOException {
    boolean locked = false;
    try {
      FileChannel channel =
          FileChannel.open(
              root.resolve("bigquery.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      if (!locked) {
        channel.close();
        throw inUse();
      }
      return channel;
    } finally {
      if (!locked) {
        HELD.remove(root);
      }
    }
  }

  private ServiceException inUse() {
    return new ServiceException(
        409,
        "inUse",
        "The local BigQuery in "
            + root
            + " is in use by another command. Wait for it to end, or use another folder.");
  }
}
