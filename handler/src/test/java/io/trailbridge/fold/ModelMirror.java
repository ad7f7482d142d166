package io.trailbridge.fold;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.BytesReader;
import io.trailbridge.change.Fields;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.journal.Entry;
import io.trailbridge.schema.Shape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A mirror in memory, which does with folded rows what the MERGE does with them. */
final class ModelMirror {
  record Row(List<Optional<Long>> values, boolean gone) {}

  private final Shape shape;
  private List<Row> rows = new ArrayList<>();

  ModelMirror(Shape shape) {
    this.shape = shape;
  }

  List<Row> rows() {
    return rows;
  }

  List<List<Optional<Long>>> liveRows() {
    return rows.stream().filter(row -> !row.gone()).map(Row::values).toList();
  }

  /** Folds one batch, looking keys up only if the fold asks, and applies it. */
  void merge(List<Workload.Transaction> batch, Scratch scratch) {
    Changes changes = new Changes(shape, scratch);
    for (int i = 0; i < batch.size(); i++) {
      Entry.Transaction transaction = new Entry.Transaction(i + 1, Instant.EPOCH, null, null);
      for (Workload.Change change : batch.get(i).changes()) {
        Bytes record = encode(change);
        Entry entry = new Entry();
        entry.read(new BytesReader().over(record));
        changes.add(record.array(), entry, transaction);
      }
    }
    Fold fold = Fold.of(changes);
    Keys keys = fold.keys();
    if (fold.isAmbiguous()) {
      keys.assumeEmpty();
      IntStream.rangeClosed(1, keys.count())
          .forEach(key -> keys.setRowsBefore(key, liveUnder(keyOf(keys, key)).size()));
      fold = fold.again();
    }
    fold.forEachOrphan(change -> {
      throw new AssertionError("Change " + change + " lost its row");
    });
    List<Row> after = new ArrayList<>(rows);
    fold.forEachRow(row -> apply(row, keys, after));
    rows = after;
  }

  private void apply(FoldedRow folded, Keys keys, List<Row> after) {
    List<Optional<Long>> values =
        read(new Images(shape).fields(folded.image.array(), 0, folded.image.size(), new Fields()));
    if (!shape.keyless()) {
      List<Optional<Long>> key =
          folded.action == FoldedRow.Action.PUT
              ? keyOf(new Row(values, false))
              : keyOf(keys, folded.key);
      // A MERGE matches only the rows from before it, so a key staged twice ends up there twice.
      rows.stream().filter(row -> keyOf(row).equals(key)).forEach(after::remove);
    } else if (folded.action == FoldedRow.Action.REMOVE) {
      liveUnder(keyOf(keys, folded.key)).subList(0, folded.copy).forEach(after::remove);
    }
    if (folded.action == FoldedRow.Action.REMOVE) {
      return;
    }
    for (int column = 0; column < values.size(); column++) {
      if (Images.isAbsent(folded.image.array(), 0, column)) {
        values.set(
            column,
            liveUnder(keyOf(keys, folded.origin)).get(folded.copy - 1).values().get(column));
      }
    }
    after.add(new Row(values, folded.gone));
  }

  private List<Row> liveUnder(List<Optional<Long>> key) {
    return rows.stream().filter(row -> !row.gone() && keyOf(row).equals(key)).toList();
  }

  private List<Optional<Long>> keyOf(Row row) {
    return row.values().subList(0, shape.keyIndexes().length);
  }

  private List<Optional<Long>> keyOf(Keys keys, int key) {
    Bytes fields = new Bytes();
    keys.read(key, fields);
    return keyOf(new Row(read(new Fields().over(fields)), false));
  }

  private static List<Optional<Long>> read(Fields fields) {
    List<Optional<Long>> values = new ArrayList<>();
    for (int column = 0; column < Workload.COLUMNS; column++) {
      values.add(fields.seek(column) ? Optional.of(fields.number()) : Optional.empty());
    }
    return values;
  }

  private Bytes encode(Workload.Change change) {
    Bytes out = new Bytes();
    Entry.beginChange(change.kind().letter(), 0, new Position(0, 0, 1, 0), out);
    int key = out.beginDelimited();
    if (change.kind() != Operation.Kind.INSERT) {
      IntStream.of(shape.keyIndexes())
          .forEach(column -> write(column, change.old().get(column), out));
    }
    out.endDelimited(key);
    int length = out.beginDelimited();
    int image = new Images(shape).begin(out);
    BitSet absent = new BitSet();
    for (int column = 0; column < Workload.COLUMNS; column++) {
      absent.set(column, !change.values().containsKey(column));
      write(column, change.values().getOrDefault(column, Optional.empty()), out);
    }
    Images.markAbsent(absent, out, image);
    out.endDelimited(length);
    out.writeVarint(0);
    return out;
  }

  private static void write(int column, Optional<Long> value, Bytes out) {
    if (value.isPresent()) {
      out.writeVarint(Fields.tag(column, Fields.VARINT));
      out.writeVarint(value.get());
    }
  }
}
