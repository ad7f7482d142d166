package io.trailbridge.replay.replicat;

import io.trailbridge.replay.input.Cell;
import java.nio.ByteBuffer;
import java.util.Base64;
import oracle.goldengate.datasource.DsColumn;
import org.jspecify.annotations.Nullable;

/** A pair of cells as a handler sees them. A single image is a pair with one side absent. */
record Column(Cell before, Cell after) implements DsColumn {
  @Override
  public @Nullable DsColumn getBefore() {
    return !hasBeforeValue()
        ? null
        : hasAfterValue() ? new Column(before, Cell.Empty.ABSENT) : this;
  }

  @Override
  public @Nullable DsColumn getAfter() {
    return !hasAfterValue() ? null : hasBeforeValue() ? new Column(Cell.Empty.ABSENT, after) : this;
  }

  @Override
  public boolean hasBeforeValue() {
    return before != Cell.Empty.ABSENT;
  }

  @Override
  public boolean hasAfterValue() {
    return after != Cell.Empty.ABSENT;
  }

  @Override
  public boolean isMissing() {
    return latest() == Cell.Empty.ABSENT;
  }

  @Override
  public boolean isValueNull() {
    return latest() == Cell.Empty.NULL;
  }

  @Override
  public String getValue() {
    return switch (latest()) {
      case Cell.Text(String text) -> text;
      case Cell.Binary _ -> Base64.getEncoder().encodeToString(getBinary());
      case Cell.Empty.NULL -> "NULL";
      case Cell.Empty.ABSENT -> "";
    };
  }

  @Override
  public boolean hasBinaryValue() {
    return latest() instanceof Cell.Binary;
  }

  @Override
  public byte @Nullable [] getBinary() {
    if (!(latest() instanceof Cell.Binary(ByteBuffer buffer))) {
      return null;
    }
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  boolean isChanged() {
    return hasBeforeValue() && hasAfterValue() && !before.equals(after);
  }

  private Cell latest() {
    return hasAfterValue() ? after : before;
  }
}
