package io.trailbridge.replay.input.trail;

import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TableNames;
import io.trailbridge.replay.input.defgen.Definitions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The tables that one trail file has defined so far. The index in a change record counts the file's
 * definitions and references from 1, in order.
 */
final class TrailTables {
  private static final int DATABASE = 1;
  private static final int TABLE = 2;
  private static final int REFERENCE = 3;
  private static final int ROOT = 0x30;
  private static final int PROPERTIES = 0x02;
  private static final int CHARACTER_SET = 0x01;
  private static final int COLUMNS = 0x03;
  private static final int COLUMN_FIELD_BYTES = 44;

  private final Definitions definitions;
  private final Map<TableLayout, TableLayout> known;
  private final List<TableLayout> indexed = new ArrayList<>();
  private final Map<QualifiedName, TableLayout> named = new HashMap<>();
  private Encoding databaseEncoding;

  /** {@code known} spans files, so that a table which is defined again stays the same object. */
  TrailTables(TrailFile file, Definitions definitions, Map<TableLayout, TableLayout> known) {
    this.definitions = definitions;
    this.known = known;
    this.databaseEncoding = Encoding.numbered(file.characterSet());
  }

  void define(TrailRecord record) {
    switch (record.metadataKind()) {
      case DATABASE -> {
        ByteBuffer properties = Tokens.require(root(record), PROPERTIES, "the database's metadata");
        ByteBuffer number = Tokens.require(properties, CHARACTER_SET, "the character set");
        databaseEncoding = Encoding.numbered(Tokens.i32(number));
      }
      case TABLE -> {
        if (record.metadataTableIndex() != indexed.size() + 1) {
          throw new Malformed("table definitions are not numbered in order");
        }
        indexed.add(shared(table(name(record), root(record))));
      }
      case REFERENCE -> {
        TableLayout model = at(record.metadataTableIndex());
        indexed.add(
            shared(new TableLayout(model.definition().withName(name(record)), model.encodings())));
      }
      default -> throw new Malformed("metadata of kind " + record.metadataKind() + " is unknown");
    }
  }

  /** The table that a change belongs to. Trails before release 12.2 give its name, not an index. */
  TableLayout of(TrailRecord change) {
    ByteBuffer table = change.table();
    if (table.remaining() == Short.BYTES) {
      return at(Tokens.u16(table));
    }
    return named.computeIfAbsent(name(change), name -> fromDefinitions(name, change));
  }

  private TableLayout fromDefinitions(QualifiedName name, TrailRecord change) {
    TableDefinition table =
        definitions
            .find(name)
            .orElseThrow(() ->
                new InputException(
                    change.file().place(change.rba()),
                    "the trail holds no metadata for "
                        + name
                        + "; give a DEFGEN file that defines it with --defs or SOURCEDEFS"));
    List<Encoding> encodings = Collections.nCopies(table.columns().size(), databaseEncoding);
    return shared(new TableLayout(table.withName(name), encodings));
  }

  private TableLayout shared(TableLayout layout) {
    return known.computeIfAbsent(layout, Function.identity());
  }

  private TableLayout at(int index) {
    if (index < 1 || index > indexed.size()) {
      throw new Malformed("table number " + index + " has not been defined");
    }
    return indexed.get(index - 1);
  }

  private static ByteBuffer root(TrailRecord record) {
    return Tokens.require(record.data(), ROOT, "the metadata");
  }

  private static QualifiedName name(TrailRecord record) {
    String text = Encoding.UTF8.decode(record.table());
    if (text.isEmpty() || text.indexOf(0) != text.length() - 1) {
      throw new Malformed("the table's name is not closed");
    }
    return TableNames.parse(text.substring(0, text.length() - 1))
        .orElseThrow(() -> new Malformed("the table's name cannot be read"));
  }

  private TableLayout table(QualifiedName name, ByteBuffer root) {
    ByteBuffer list = Tokens.require(root, COLUMNS, "the list of columns");
    Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
    List<Encoding> encodings = new ArrayList<>();
    int count = Tokens.u16(list);
    for (int i = 0; i < count; i++) {
      ByteBuffer entry = Tokens.take(list, Tokens.u16(list));
      ByteBuffer main = Tokens.take(entry, Tokens.u16(entry));
      String column = Encoding.UTF8.decode(Tokens.take(main, Tokens.u16(main)));
      ByteBuffer fields = Tokens.take(main, COLUMN_FIELD_BYTES);
      int characterSet = fields.getInt(26);
      int type = Short.toUnsignedInt(fields.getShort(0));
      long length = Integer.toUnsignedLong(fields.getInt(6));
      int nativeType = Short.toUnsignedInt(fields.getShort(30));
      int subType = ColumnDefinition.subTypeOf(fields.getShort(32), characterSet);
      int scale = fields.getShort(38);
      boolean key = (fields.getInt(40) & 1) != 0;
      columns.put(
          column, new ColumnDefinition(column, type, subType, nativeType, length, scale, key));
      encodings.add(characterSet < 0 ? databaseEncoding : Encoding.numbered(characterSet));
    }
    if (count == 0 || columns.size() != count || list.hasRemaining()) {
      throw new Malformed("the columns of " + name + " do not match their count");
    }
    return new TableLayout(TableDefinition.of(name, List.copyOf(columns.values())), encodings);
  }
}
