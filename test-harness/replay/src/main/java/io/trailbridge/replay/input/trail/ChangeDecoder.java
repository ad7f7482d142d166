package io.trailbridge.replay.input.trail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.Images;
import io.trailbridge.replay.input.TrailEvent.Commit;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of whole transactions into changes. {@code commit} is that of the open
 * transaction, and {@code waiting} a before image whose update must be the next change.
 */
final class ChangeDecoder {
  private static final int ROWID_LENGTH = 18;

  private record BeforeImage(TableLayout table, List<Cell> cells) {}

  private Commit commit = new Commit(Instant.EPOCH, null, null);
  private @Nullable BeforeImage waiting;

  /** The record's change, or null if it is only the before image of the next. */
  @Nullable RowChange decode(TrailRecord record, TableLayout table) {
    Map<String, String> tokens = tokens(record.tokens());
    commit =
        record.beginsTransaction()
            ? new Commit(record.time(), tokens.get("L"), tokens.get("6"))
            : new Commit(record.time(), commit.csn(), commit.xid());
    ByteBuffer data = record.data();
    if (record.type() == TrailRecord.UPDATE && record.isBeforeImage()) {
      if (waiting != null || record.endsTransaction()) {
        throw new Malformed("a before image is not followed by its update");
      }
      waiting = new BeforeImage(table, table.image(data));
      return null;
    }
    Kind kind = kind(record);
    List<Cell> before =
        switch (record.type()) {
          case TrailRecord.DELETE -> table.image(data);
          case TrailRecord.KEY_UPDATE -> table.image(Tokens.take(data, Tokens.u16(data)));
          case TrailRecord.UNIFIED_UPDATE, TrailRecord.UNIFIED_KEY_UPDATE ->
              table.image(Tokens.take(data, Tokens.i32(data)));
          default -> List.of();
        };
    List<Cell> after = kind == Kind.INSERT || kind == Kind.UPDATE ? table.image(data) : List.of();
    if (data.hasRemaining()) {
      throw new Malformed("a truncate holds data");
    }
    if (waiting != null) {
      if (kind != Kind.UPDATE || !waiting.table().equals(table)) {
        throw new Malformed("a before image is not followed by its update");
      }
      before = Images.filled(before, waiting.cells());
      waiting = null;
    }
    return new RowChange(
        table.definition(),
        kind,
        record.position(),
        commit,
        record.endsTransaction(),
        before,
        after,
        tokens);
  }

  /** What the record does, or a refusal of its type. */
  static Kind kind(TrailRecord record) {
    return switch (record.type()) {
      case TrailRecord.INSERT -> Kind.INSERT;
      case TrailRecord.DELETE -> Kind.DELETE;
      case TrailRecord.TRUNCATE -> Kind.TRUNCATE;
      case TrailRecord.UPDATE,
          TrailRecord.KEY_UPDATE,
          TrailRecord.UNIFIED_UPDATE,
          TrailRecord.UNIFIED_KEY_UPDATE ->
          Kind.UPDATE;
      case TrailRecord.LARGE_OBJECT -> throw new Malformed("large objects cannot be read");
      case TrailRecord.DDL -> throw new Malformed("DDL records cannot be read");
      default -> throw new Malformed("record type " + record.type() + " is unknown");
    };
  }

  /** The row id, commit number, transaction id and tag, under the ids that a handler sees. */
  private static Map<String, String> tokens(ByteBuffer area) {
    Map<String, String> tokens = new LinkedHashMap<>();
    while (area.hasRemaining()) {
      Tokens.Token token = Tokens.next(area);
      ByteBuffer value = token.payload();
      switch (token.id()) {
        case 'R' ->
            tokens.putIfAbsent("R", text(value.limit(Math.min(value.limit(), ROWID_LENGTH))));
        case 'L', '6', 't' -> tokens.putIfAbsent(Character.toString(token.id()), text(value));
        default -> {}
      }
    }
    return tokens;
  }

  private static String text(ByteBuffer value) {
    return new String(Tokens.bytes(value), ISO_8859_1);
  }
}
