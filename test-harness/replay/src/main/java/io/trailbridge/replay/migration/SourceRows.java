package io.trailbridge.replay.migration;

import io.trailbridge.change.BadChange;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceTable;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.fold.Images;
import io.trailbridge.goldengate.Definitions;
import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.replicat.Operations;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.table.Targets;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** An extract's rows, converted by the handler's own encoder for the table that they belong in. */
final class SourceRows {
  private final Extract extract;
  private final RowEncoder encoder;
  private final Images images;

  /** {@code target} is the extract's table as the parameter file maps it. */
  SourceRows(
      Extract extract,
      TableDefinition target,
      Targets targets,
      Settings settings,
      Function<TableRef, Optional<Shape>> previous) {
    SourceTable source = Definitions.read(Operations.metaData(target));
    TableRef table = targets.nameOf(source.name());
    Blueprint blueprint = Blueprint.of(source, table, settings, previous.apply(table).orElse(null));
    this.extract = extract;
    this.encoder =
        targets.preview(
            blueprint.withColumns(blueprint.columns().subList(0, source.columns().size())));
    this.images = new Images(encoder.shape());
  }

  /** The source's columns, without meta columns. */
  Shape shape() {
    return encoder.shape();
  }

  /**
   * Converts every row, and returns how many there are.
   *
   * @param tolerated the faults whose rows are passed over; any other names its row's place
   */
  long convert(Predicate<BadChange> tolerated, Consumer<FoldedRow> reader) {
    FoldedRow converted = new FoldedRow();
    long count = 0;
    try (Cursor<Extract.Row> rows = extract.rows()) {
      for (Extract.Row row = rows.next(); row != null; row = rows.next(), count++) {
        converted.image.resize(0);
        try {
          int image = images.begin(converted.image);
          Images.markAbsent(
              encoder.writeValues(raw(row.cells()), RawImage.NONE, converted.image),
              converted.image,
              image);
          reader.accept(converted);
        } catch (BadChange bad) {
          if (!tolerated.test(bad)) {
            throw new InputException(row.place(), bad.reason(), bad);
          }
        }
      }
    }
    return count;
  }

  private static RawImage raw(List<Cell> cells) {
    RawImage image = new RawImage(cells.size());
    for (int i = 0; i < cells.size(); i++) {
      switch (cells.get(i)) {
        case Cell.Text(String text) -> image.setText(i, text);
        case Cell.Binary(ByteBuffer value) -> {
          byte[] bytes = new byte[value.remaining()];
          value.duplicate().get(bytes);
          image.setBytes(i, bytes);
        }
        case Cell.Empty _ -> image.setNull(i);
      }
    }
    return image;
  }
}
