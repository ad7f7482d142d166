package io.trailbridge.replay.input.json;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableNames;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Commit;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.input.json.JsonRecords.Place;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The entries of some files, in the order in which they are written. */
final class Entries implements Cursor<Entry> {
  private static final Set<String> TRANSACTION_FIELDS = Set.of("csn", "xid", "txind");
  private static final List<String> CSN_TOKENS = List.of("csn", "L");
  private static final List<String> XID_TOKENS = List.of("xid", "txid", "6");

  private final Cursor<JsonRecords.Located> records;
  private final Definitions definitions;
  private final Consumer<String> notices;
  private final Map<String, QualifiedName> names = new HashMap<>();
  private final Set<String> noticed = new HashSet<>();
  private String lastTimeText = "";
  private Instant lastTime = Instant.EPOCH;

  Entries(List<InputFile> files, Definitions definitions, Consumer<String> notices) {
    this.records = Cursor.concat(files, JsonRecords::new);
    this.definitions = definitions;
    this.notices = notices;
  }

  @Override
  public @Nullable Entry next() {
    for (JsonRecords.Located record = records.next(); record != null; record = records.next()) {
      Json.Members members = ConnectEnvelope.unwrap(record.members(), record.place());
      if (members != null) {
        return entry(record.place(), new RecordFields(record.place(), members));
      }
    }
    return null;
  }

  private Entry entry(Place place, RecordFields fields) {
    QualifiedName table =
        names.computeIfAbsent(
            fields.text(Field.TABLE),
            name ->
                TableNames.parse(name)
                    .orElseThrow(() -> place.fault(name + " is not a table name")));
    if (fields.isStatement()) {
      String text = requireNonNullElse(fields.optionalText(JsonWriter.DDL), "");
      return new Entry.Statement(place, new TrailEvent.Ddl(table, text));
    }
    Kind kind = fields.kind();
    Instant time = time(fields.text(Field.OP_TS), place);
    TrailPosition position = fields.position();
    fields.take(Field.CURRENT_TS);
    List<String> keys = fields.primaryKeys();
    Map<String, String> tokens = fields.tokens();
    boolean operationFormat = kind == Kind.TRUNCATE || fields.isOperationFormat(TRANSACTION_FIELDS);
    Map<String, @Nullable String> transaction = new HashMap<>();
    if (operationFormat) {
      TRANSACTION_FIELDS.forEach(name -> transaction.put(name, fields.optionalText(name)));
    } else {
      takeLeadingMetadata(fields, table, transaction);
    }
    Map<String, Json.Scalar> before =
        operationFormat ? fields.image("before") : kind == Kind.DELETE ? fields.row() : Map.of();
    Map<String, Json.Scalar> after =
        operationFormat ? fields.image("after") : kind == Kind.DELETE ? Map.of() : fields.row();
    if (kind != Kind.TRUNCATE && (kind == Kind.DELETE ? before : after).isEmpty()) {
      throw place.fault(
          "the record has no columns in its "
              + (kind == Kind.DELETE ? "before" : "after")
              + " image");
    }
    Commit commit =
        new Commit(
            time,
            orToken(transaction.get("csn"), tokens, CSN_TOKENS),
            orToken(transaction.get("xid"), tokens, XID_TOKENS));
    return new Entry.Found(
        place,
        new Entry.Operation(
            table,
            kind,
            position,
            commit,
            fields.mark(transaction.get("txind")),
            keys,
            tokens,
            kind == Kind.UPDATE || kind == Kind.DELETE ? before : Map.of(),
            kind == Kind.UPDATE || kind == Kind.INSERT ? after : Map.of(),
            fields.definition(table)));
  }

  /**
   * In row format these names could be columns. GoldenGate writes metadata ahead of all columns.
   */
  private void takeLeadingMetadata(
      RecordFields fields, QualifiedName table, Map<String, @Nullable String> transaction) {
    for (String name : TRANSACTION_FIELDS) {
      if (fields.startsWith(name)
          && definitions.find(table).filter(defined -> defined.indexOf(name) >= 0).isEmpty()) {
        transaction.put(name, fields.optionalText(name));
        if (noticed.add(name)) {
          notices.accept(
              "Took " + name + " for metadata; if it is a column, give its table with --defs");
        }
        takeLeadingMetadata(fields, table, transaction);
        return;
      }
    }
  }

  private static @Nullable String orToken(
      @Nullable String given, Map<String, String> tokens, List<String> names) {
    if (given != null || tokens.isEmpty()) {
      return given;
    }
    return names.stream()
        .map(name -> tokens.getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(null);
  }

  private Instant time(String text, Place place) {
    if (!text.equals(lastTimeText)) {
      lastTime =
          Timestamps.instant(text)
              .orElseThrow(() ->
                  place.fault(
                      "op_ts is " + text + ", but must be like 2026-01-31 13:05:00.000000"));
      lastTimeText = text;
    }
    return lastTime;
  }

  @Override
  public void close() {
    records.close();
  }
}
