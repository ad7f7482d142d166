package io.trailbridge.change;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A lasting fault, which stops Replicat. Its message has the place, the cause and the remedy. */
public final class Fault extends RuntimeException {
  /** Each kind has a section of the same name in the runbook. */
  public enum Kind {
    BAD_CHANGE,
    UNKNOWN_KEY,
    NAME_CLASH,
    SCHEMA_CHANGE,
    DDL_NOT_UNDERSTOOD,
    START_UP,
    TABLE_SETUP,
    TABLE_GONE,
    SECOND_WRITER,
    DUPLICATE_KEYS,
    INITIAL_LOAD,
    TRAIL_RECREATED,
    EXTRACT_REWOUND,
    TRAIL_GAP,
    OTHER_DEPLOYMENT,
    ALREADY_RUNNING,
    FENCED,
    MODE_CHANGED,
    NEWER_FORMAT,
    JOURNAL_DAMAGED,
    LOCAL_DISK,
    AUDIT_ROWS_MISSING,
    GOOGLE_REFUSED,
    GAVE_UP;

    public String runbookSection() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Kind kind;

  public Fault(Kind kind, String message) {
    this(kind, message, null);
  }

  public Fault(Kind kind, String message, @Nullable Throwable cause) {
    super("[" + kind.runbookSection() + "] " + message, cause);
    this.kind = kind;
  }

  public static Fault onDisk(Path path, IOException cause) {
    return new Fault(
        Kind.LOCAL_DISK,
        "Cannot use %s: %s. Free some space or mend its permissions, then start Replicat again."
            .formatted(path, cause),
        cause);
  }

  public Kind kind() {
    return kind;
  }
}
