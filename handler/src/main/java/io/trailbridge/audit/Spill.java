package io.trailbridge.audit;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.state.PipelineFolder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a transaction that is too large for the heap waits for its commit. */
final class Spill {
  private final PipelineFolder folder;
  private @Nullable FileChannel file;
  private long size;

  Spill(PipelineFolder folder) {
    this.folder = folder;
  }

  /** Writes bytes out, and returns the way to read them back before {@link #clear}. */
  Supplier<Bytes> add(Bytes bytes) {
    long offset = size;
    int length = bytes.size();
    try {
      if (file == null) {
        file = PipelineFolder.open(folder.scratchFile(), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
      }
      PipelineFolder.writeFully(file, bytes.asBuffer(), offset);
    } catch (IOException e) {
      throw Fault.onDisk(folder.path(), e);
    }
    size += length;
    return () -> read(offset, length);
  }

  void clear() {
    try (FileChannel unused = file) {
      file = null;
      size = 0;
    } catch (IOException e) {
      throw Fault.onDisk(folder.path(), e);
    }
  }

  private Bytes read(long offset, int length) {
    Bytes bytes = new Bytes(length);
    bytes.resize(length);
    try {
      if (!PipelineFolder.readFully(requireNonNull(file), bytes.asBuffer(), offset)) {
        throw new EOFException("the spill file was cut short");
      }
    } catch (IOException e) {
      throw Fault.onDisk(folder.path(), e);
    }
    return bytes;
  }
}
