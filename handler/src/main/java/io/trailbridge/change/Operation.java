package io.trailbridge.change;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One operation from the trail, before its values are parsed.
 *
 * @param ordinal its number within the source transaction, from 1
 * @param last whether it ends the source transaction
 */
public record Operation(
    SourceTable table,
    Kind kind,
    long seqno,
    long rba,
    Instant time,
    @Nullable String csn,
    @Nullable String xid,
    int ordinal,
    boolean last,
    RawImage before,
    RawImage after,
    Context context) {

  /** What an operation does. The journal stores these by their letters. */
  public enum Kind {
    INSERT('I'),
    UPDATE('U'),
    DELETE('D'),
    TRUNCATE('T');

    private final char letter;

    Kind(char letter) {
      this.letter = letter;
    }

    public char letter() {
      return letter;
    }
  }

  /** What GoldenGate tells only on request, and only during the callback. */
  public interface Context {
    Optional<String> token(String key);

    Map<String, String> tokens();

    Optional<String> environment(String name);
  }
}
