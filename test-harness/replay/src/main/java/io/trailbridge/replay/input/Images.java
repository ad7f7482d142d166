package io.trailbridge.replay.input;

import java.util.List;
import java.util.stream.IntStream;

/** Operations on row images. */
public final class Images {
  private Images() {}

  /** An image with its absent cells taken from another. Either may be empty. */
  public static List<Cell> filled(List<Cell> image, List<Cell> fallback) {
    if (image.isEmpty() || fallback.isEmpty()) {
      return image.isEmpty() ? fallback : image;
    }
    return IntStream.range(0, image.size())
        .mapToObj(i -> image.get(i) == Cell.Empty.ABSENT ? fallback.get(i) : image.get(i))
        .toList();
  }
}
