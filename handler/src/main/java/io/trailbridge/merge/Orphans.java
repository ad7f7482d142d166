package io.trailbridge.merge;

import io.trailbridge.change.Counts;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Fields;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.RawImage;
import io.trailbridge.config.Settings;
import io.trailbridge.fold.Changes;
import io.trailbridge.fold.Fold;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.schema.Rejects;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A table's partial updates that found no row. Half a row is never made of one. */
final class Orphans {
  private static final String REASON = "a partial update found no row with its key";

  private final TableBatch batch;
  private final Changes changes;
  private final Fold fold;
  private int first = -1;

  Orphans(TableBatch batch, Fold fold) {
    this.batch = batch;
    this.changes = batch.changes;
    this.fold = fold;
    fold.forEachOrphan(change -> first = first < 0 ? change : first);
  }

  boolean exist() {
    return first >= 0;
  }

  Optional<Merger.StopsAt> stop(Settings settings) {
    if (!exist()) {
      return Optional.empty();
    }
    Position position = changes.moveTo(first).position();
    String message =
        ("Cannot write to %s at %s: %s, and the trail lacks the other columns. The table needs an"
             + " initial load. With %sskipInvalidRows=true such changes go to the rejects table.")
            .formatted(batch.shape.table(), position, REASON, settings.pipeline().keyPrefix());
    return Optional.of(
        new Merger.StopsAt(changes.clock(), new Fault(Fault.Kind.UNKNOWN_KEY, message)));
  }

  /** Passes on the table's rows for the rejects table: those from the journal, then the orphans. */
  void forEachReject(RowEncoder rejects, Consumer<FoldedRow> out) {
    FoldedRow row = new FoldedRow();
    for (int i = 0; i < batch.rejected.count(); i++) {
      batch.rejected.readImage(i, row.image);
      out.accept(row);
    }
    fold.forEachOrphan(change -> {
      row.image.resize(0);
      ChangeWriter.writePlainImage(rejects, describe(change), row.image);
      out.accept(row);
      batch.counts.add(Counts.Counter.UPDATES, -1);
      batch.counts.add(Counts.Counter.REJECTS, 1);
    });
  }

  private RawImage describe(int change) {
    Position position = changes.moveTo(change).position();
    List<Shape.Column> columns = batch.shape.columns();
    Map<String, @Nullable String> before =
        printed(changes.oldKey(), column -> columns.get(column).key());
    Map<String, @Nullable String> after =
        printed(
            changes.newValues(),
            column -> columns.get(column).fromSource() && !changes.isAbsent(column));
    return Rejects.row(
        batch.shape.source(),
        Operation.Kind.UPDATE,
        position.trailText(),
        changes.time(),
        REASON,
        before,
        after);
  }

  private Map<String, @Nullable String> printed(Fields fields, IntPredicate chosen) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < batch.shape.columns().size(); i++) {
      Shape.Column column = batch.shape.columns().get(i);
      if (chosen.test(i)) {
        values.put(column.origin(), fields.seek(i) ? Values.text(column.type(), fields) : null);
      }
    }
    return values;
  }
}
