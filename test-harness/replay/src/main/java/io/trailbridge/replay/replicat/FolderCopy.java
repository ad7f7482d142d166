package io.trailbridge.replay.replicat;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder as it was at one moment, taken while other threads may be writing to it. */
record FolderCopy(Path original, Path copy) {
  static FolderCopy of(Path original) {
    Path copy = original.resolveSibling(original.getFileName() + ".at-crash");
    try {
      while (!tryToCopy(original, copy)) {
        Thread.onSpinWait();
      }
      return new FolderCopy(original, copy);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void moveBack() {
    try {
      delete(original);
      if (Files.exists(copy)) {
        Files.move(copy, original);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails if a file came or went meanwhile, since the copy could then mix two moments. */
  private static boolean tryToCopy(Path from, Path to) throws IOException {
    delete(to);
    try {
      List<Path> files = list(from);
      for (Path file : files) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
      return files.equals(list(from));
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
