package io.trailbridge.replay.input.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.json.Entry.Mark;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/**
 * Writes events in GoldenGate's operation format, one to a line. So that they read back to the same
 * tables, DDL gets lines of its own, and a table's first operation under each definition carries
 * it.
 */
public final class JsonWriter implements AutoCloseable {
  static final String DDL = "ddl";
  static final String DEFINITION = "definition";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,200})(\\.\\d{1,200})?");

  private final JsonGenerator json;
  private final Map<QualifiedName, TableDefinition> written = new HashMap<>();
  private boolean inTransaction;

  /** The output is ASCII, so that no terminal's encoding can change it. */
  public JsonWriter(Writer out) {
    this.json =
        JsonFactory.builder()
            .rootValueSeparator("")
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build()
            .createGenerator(ObjectWriteContext.empty(), out);
  }

  public void write(TrailEvent.Ddl ddl) {
    json.writeStartObject().writeStringProperty(Field.TABLE.usual, quoted(ddl.object()));
    json.writeStringProperty(DDL, ddl.text()).writeEndObject().writeRaw('\n');
  }

  public void write(RowChange change) {
    TableDefinition table = change.table();
    json.writeStartObject()
        .writeStringProperty(Field.TABLE.usual, quoted(table.name()))
        .writeStringProperty(Field.OP_TYPE.usual, change.kind().name().substring(0, 1))
        .writeStringProperty(Field.OP_TS.usual, TIME.format(change.commit().time()))
        .writeStringProperty(Field.POS.usual, change.position().toString());
    writeTransaction(change);
    json.writeArrayPropertyStart(Field.PRIMARY_KEYS.usual);
    table.columns().stream()
        .filter(ColumnDefinition::key)
        .forEach(key -> json.writeString(key.name()));
    json.writeEndArray();
    if (!change.tokens().isEmpty()) {
      json.writeObjectPropertyStart(Field.TOKENS.usual);
      new TreeMap<>(change.tokens()).forEach(json::writeStringProperty);
      json.writeEndObject();
    }
    writeImage("before", table, change.before());
    writeImage("after", table, change.after());
    if (!table.equals(written.put(table.name(), table))) {
      writeDefinition(table);
    }
    json.writeEndObject().writeRaw('\n');
  }

  private void writeTransaction(RowChange change) {
    if (change.commit().csn() != null) {
      json.writeStringProperty("csn", change.commit().csn());
    }
    if (change.commit().xid() != null) {
      json.writeStringProperty("xid", change.commit().xid());
    }
    Mark opening = change.last() ? Mark.WHOLE : Mark.BEGIN;
    Mark following = change.last() ? Mark.END : Mark.MIDDLE;
    json.writeStringProperty("txind", (inTransaction ? following : opening).name());
    inTransaction = !change.last();
  }

  private void writeImage(String name, TableDefinition table, List<Cell> cells) {
    if (cells.isEmpty()) {
      return;
    }
    json.writeObjectPropertyStart(name);
    for (int i = 0; i < cells.size(); i++) {
      ColumnDefinition column = table.columns().get(i);
      switch (cells.get(i)) {
        case Cell.Text(String text)
            when column.family() == ColumnDefinition.Family.NUMBER
                && JSON_NUMBER.matcher(text).matches() ->
            json.writeName(column.name()).writeNumber(text);
        case Cell.Text(String text) -> json.writeStringProperty(column.name(), text);
        case Cell.Binary(ByteBuffer bytes) ->
            json.writeStringProperty(
                column.name(),
                ISO_8859_1.decode(Base64.getEncoder().encode(bytes.duplicate())).toString());
        case Cell.Empty.NULL -> json.writeNullProperty(column.name());
        case Cell.Empty.ABSENT -> {}
      }
    }
    json.writeEndObject();
  }

  private void writeDefinition(TableDefinition table) {
    json.writeObjectPropertyStart(DEFINITION).writeBooleanProperty("pseudo_key", table.pseudoKey());
    json.writeArrayPropertyStart("columns");
    for (ColumnDefinition column : table.columns()) {
      json.writeStartObject()
          .writeStringProperty("name", column.name())
          .writeNumberProperty("type", column.type())
          .writeNumberProperty("sub_type", column.subType())
          .writeNumberProperty("native_type", column.nativeType())
          .writeNumberProperty("length", column.length())
          .writeNumberProperty("scale", column.scale())
          .writeBooleanProperty("key", column.key())
          .writeEndObject();
    }
    json.writeEndArray().writeEndObject();
  }

  /** The inverse of {@link #writeDefinition}. */
  static TableDefinition readDefinition(QualifiedName name, Json.Members definition) {
    List<ColumnDefinition> columns =
        definition.objects("columns").stream()
            .map(column ->
                new ColumnDefinition(
                    column.text("name"),
                    Integer.parseInt(column.text("type")),
                    Integer.parseInt(column.text("sub_type")),
                    Integer.parseInt(column.text("native_type")),
                    Long.parseLong(column.text("length")),
                    Integer.parseInt(column.text("scale")),
                    Boolean.parseBoolean(column.text("key"))))
            .toList();
    return new TableDefinition(name, columns, Boolean.parseBoolean(definition.text("pseudo_key")));
  }

  private static String quoted(QualifiedName name) {
    return Stream.of(name.catalog(), name.schema(), name.table())
        .filter(part -> !part.isEmpty())
        .map(part -> part.contains(".") ? '"' + part + '"' : part)
        .collect(joining("."));
  }

  @Override
  public void close() {
    json.close();
  }
}
