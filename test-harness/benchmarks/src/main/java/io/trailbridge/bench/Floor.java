package io.trailbridge.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies each value's UTF-8 bytes, which is less than any encoder must do. */
final class Floor implements Contender {
  private final List<List<@Nullable String[]>> batches;
  private final byte[] request = new byte[1 << 22];

  Floor(Workload workload) {
    batches = workload.batches();
  }

  @Override
  public void run() {
    batches.forEach(this::copy);
  }

  /** Bytes that were only copied hold no rows to decode. */
  @Override
  public List<?> output(Readback readback) {
    throw new UnsupportedOperationException("The floor has no rows");
  }

  private void copy(List<@Nullable String[]> batch) {
    int size = 0;
    for (@Nullable String[] row : batch) {
      for (String value : row) {
        if (value != null) {
          byte[] bytes = value.getBytes(UTF_8);
          System.arraycopy(bytes, 0, request, size, bytes.length);
          size += bytes.length;
        }
      }
    }
  }
}
