package oracle.goldengate.datasource;

import oracle.goldengate.util.DateString;
import org.jspecify.annotations.Nullable;

/** A column of an operation, which holds up to two images, or one of those images. */
public interface DsColumn {
  @Nullable DsColumn getBefore();

  @Nullable DsColumn getAfter();

  boolean hasBeforeValue();

  boolean hasAfterValue();

  /** Whether both images are absent. */
  boolean isMissing();

  boolean isValueNull();

  /** The text of the value: "NULL" for SQL NULL, empty if missing, Base64 for bytes. */
  String getValue();

  boolean hasBinaryValue();

  byte @Nullable [] getBinary();

  default boolean hasTimestampValue() {
    return false;
  }

  default @Nullable DateString getTimestamp() {
    return null;
  }
}
