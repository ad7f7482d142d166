package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.schema.Shape;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The form of a row in the journal and the fold: a bit for each column, set where the column is
 * absent, and then the {@link Fields} of those that are neither absent nor NULL.
 */
public final class Images {
  private final int columns;
  private final int maskBytes;
  private final Fields newer = new Fields();
  private final Fields older = new Fields();
  private final Bytes merged = new Bytes();

  public Images(Shape shape) {
    this.columns = shape.columns().size();
    this.maskBytes = (columns + 7) / 8;
  }

  /** Starts an image that has every column, and returns where. Its fields come next. */
  public int begin(Bytes out) {
    out.writeZeros(maskBytes);
    return out.size() - maskBytes;
  }

  public static void markAbsent(BitSet absent, Bytes out, int image) {
    for (int column = absent.nextSetBit(0); column >= 0; column = absent.nextSetBit(column + 1)) {
      out.array()[image + column / 8] |= (byte) (1 << column % 8);
    }
  }

  public static boolean isAbsent(byte[] bytes, int image, int column) {
    return (bytes[image + column / 8] & 1 << column % 8) != 0;
  }

  public boolean isWhole(byte[] bytes, int image) {
    for (int i = 0; i < maskBytes; i++) {
      if (bytes[image + i] != 0) {
        return false;
      }
    }
    return true;
  }

  /** Points a cursor at an image's fields. */
  public Fields fields(byte[] bytes, int image, int end, Fields cursor) {
    return cursor.over(bytes, image + maskBytes, end);
  }

  /** Replaces a buffer's content with the image that has no column. */
  void setEmpty(Bytes image) {
    image.resize(maskBytes);
    Arrays.fill(image.array(), 0, maskBytes, (byte) -1);
    image.array()[maskBytes - 1] = (byte) (0xFF >>> (maskBytes * 8 - columns));
  }

  /** Fills an image's absent columns from an earlier one. */
  void fill(Bytes image, Bytes earlier) {
    boolean gains = false;
    merged.resize(0);
    for (int i = 0; i < maskBytes; i++) {
      int stillAbsent = image.array()[i] & earlier.array()[i];
      gains |= stillAbsent != image.array()[i];
      merged.writeByte(stillAbsent);
    }
    if (!gains) {
      return;
    }
    fields(image.array(), 0, image.size(), newer);
    fields(earlier.array(), 0, earlier.size(), older);
    for (int column = 0; column < columns; column++) {
      Fields source = isAbsent(image.array(), 0, column) ? older : newer;
      if (source.seek(column)) {
        source.copyTo(merged);
      }
    }
    image.resize(0);
    image.write(merged.array(), 0, merged.size());
  }
}
