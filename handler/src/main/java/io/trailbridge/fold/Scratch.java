package io.trailbridge.fold;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One batch's working memory: runs of bytes, and longs that start at zero. It is on the heap up to
 * a budget and in a mapped file beyond that, so one algorithm serves a transaction of any size.
 */
public final class Scratch implements AutoCloseable {
  private static final int PAGE_BITS = 17;
  private static final int PAGE = 1 << PAGE_BITS;
  private static final int LONG_BITS = PAGE_BITS - 3;
  private static final int LONGS = 1 << LONG_BITS;
  private static final int PAGES_PER_MAPPING = 256;

  private final Path path;
  private long heapLeft;
  private ByteBuffer[] pages = new ByteBuffer[16];
  private int pageCount;
  private long bytesUsed;

  // Longs have pages of their own, since those on the heap are then plain arrays.
  private LongBuffer[] longPages = new LongBuffer[16];
  private int longPageCount;
  private int longsInPage = LONGS;

  private @Nullable FileChannel file;
  private ByteBuffer mapping = ByteBuffer.allocate(0);

  /** The file is created only if the budget runs out. */
  public Scratch(Path path, long heapBudget) {
    this.path = path;
    this.heapLeft = heapBudget;
  }

  /** Reserves longs within one page, and returns the index of the first. */
  long allocateLongs(int count) {
    if (longsInPage + count > LONGS) {
      if (longPageCount == longPages.length) {
        longPages = Arrays.copyOf(longPages, longPageCount * 2);
      }
      longPages[longPageCount++] =
          takeHeap()
              ? LongBuffer.allocate(LONGS)
              : mappedPage().order(ByteOrder.nativeOrder()).asLongBuffer();
      longsInPage = 0;
    }
    longsInPage += count;
    return ((longPageCount - 1L) << LONG_BITS) + longsInPage - count;
  }

  long getLong(long index) {
    return longPages[(int) (index >>> LONG_BITS)].get((int) index & (LONGS - 1));
  }

  void putLong(long index, long value) {
    longPages[(int) (index >>> LONG_BITS)].put((int) index & (LONGS - 1), value);
  }

  /** Stores bytes, and returns their address. */
  long append(byte[] source, int from, int to) {
    long start = bytesUsed;
    extendTo(start + to - from);
    for (int done = 0, count; done < to - from; done += count) {
      long at = start + done;
      count = Math.min(to - from - done, PAGE - within(at));
      page(at).put(within(at), source, from + done, count);
    }
    return start;
  }

  /** Replaces a buffer's content with stored bytes. */
  void read(long address, int length, Bytes into) {
    into.resize(length);
    for (int done = 0, count; done < length; done += count) {
      long at = address + done;
      count = Math.min(length - done, PAGE - within(at));
      page(at).get(within(at), into.array(), done, count);
    }
  }

  @Override
  public void close() {
    pages = new ByteBuffer[0];
    longPages = new LongBuffer[0];
    try (FileChannel mapped = file) {
      // The mappings last until they are collected, and would hold the disk space until then.
      if (mapped != null && !System.getProperty("os.name").startsWith("Windows")) {
        mapped.truncate(0);
      }
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    }
  }

  private ByteBuffer page(long address) {
    return pages[(int) (address >>> PAGE_BITS)];
  }

  private static int within(long address) {
    return (int) address & (PAGE - 1);
  }

  private void extendTo(long end) {
    bytesUsed = end;
    while ((long) pageCount << PAGE_BITS < end) {
      if (pageCount == pages.length) {
        pages = Arrays.copyOf(pages, pageCount * 2);
      }
      pages[pageCount++] = takeHeap() ? ByteBuffer.allocate(PAGE) : mappedPage();
    }
  }

  private boolean takeHeap() {
    heapLeft -= PAGE;
    return heapLeft > -PAGE;
  }

  private ByteBuffer mappedPage() {
    if (!mapping.hasRemaining()) {
      mapping = map();
    }
    int start = mapping.position();
    return mapping.position(start + PAGE).slice(start, PAGE);
  }

  private ByteBuffer map() {
    try {
      if (file == null) {
        file = PipelineFolder.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
      }
      // Written first, since a full disk under a mapping would crash rather than throw.
      long start = file.size();
      ByteBuffer zeros = ByteBuffer.allocate(PAGE);
      for (int page = 0; page < PAGES_PER_MAPPING; page++) {
        PipelineFolder.writeFully(file, zeros.clear(), start + (long) page * PAGE);
      }
      return file.map(FileChannel.MapMode.READ_WRITE, start, (long) PAGES_PER_MAPPING * PAGE);
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    }
  }
}
