package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.json.JsonRecords.Place;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns the images of one table into cells. */
final class TypedTable {
  private final TableDefinition definition;
  private final Map<String, Integer> indexes = new HashMap<>();

  TypedTable(TableDefinition definition) {
    this.definition = definition;
  }

  TableDefinition definition() {
    return definition;
  }

  List<Cell> cells(Map<String, Json.Scalar> image, Place place) {
    if (image.isEmpty()) {
      return List.of();
    }
    Cell[] cells = new Cell[definition.columns().size()];
    Arrays.fill(cells, Cell.Empty.ABSENT);
    image.forEach((name, value) -> {
      int index = indexes.computeIfAbsent(name, definition::indexOf);
      if (index < 0) {
        throw place.fault(
            "the definition of %s has no column %s; run DEFGEN again, or leave out --defs"
                .formatted(definition.name(), name));
      } else if (cells[index] != Cell.Empty.ABSENT) {
        throw place.fault("the column " + name + " is given twice");
      }
      cells[index] = cell(definition.columns().get(index), value, place);
    });
    return List.of(cells);
  }

  private static Cell cell(ColumnDefinition column, Json.Scalar value, Place place) {
    if (value.type() == Json.Type.NULL) {
      return Cell.Empty.NULL;
    } else if (column.family() != ColumnDefinition.Family.BINARY) {
      return new Cell.Text(value.text());
    }
    try {
      return new Cell.Binary(ByteBuffer.wrap(Base64.getDecoder().decode(value.text())));
    } catch (IllegalArgumentException _) {
      throw place.fault("the binary column " + column.name() + " is not in Base64");
    }
  }
}
