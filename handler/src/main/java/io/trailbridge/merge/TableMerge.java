package io.trailbridge.merge;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.TableRef;
import io.trailbridge.fold.Fold;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.pipeline.Services;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.Part;
import io.trailbridge.state.Slot;
import io.trailbridge.state.Update;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one table's share of a batch through its steps: fold, look up, stage, and statements. */
final class TableMerge {
  /** How much an attempt takes for granted. */
  enum Care {
    TRUST,
    LOOK_UP
  }

  /** What a table adds to a transaction. */
  record Work(TableRef table, List<String> statements, Update update, Set<TableRef> mutated) {}

  private record Rejected(RowEncoder encoder, Part rows) {}

  private final TableBatch batch;
  private final Shape shape;
  private final Services services;
  private final Costs costs;
  private final Layout layout;
  private final Care care;
  private final Lookups lookups;
  private Fold fold;
  private @Nullable Part keys;
  private @Nullable Part rows;
  private @Nullable Part versions;
  private @Nullable Rejected rejects;

  TableMerge(TableBatch batch, Services services, Costs costs, Care care) {
    this.batch = batch;
    this.shape = batch.shape;
    this.services = services;
    this.costs = costs;
    this.care = care;
    this.layout = services.targets().catalog().layout(shape.table());
    this.lookups = new Lookups(services.google().jobs(), shape, layout, costs);
    this.fold = Fold.of(batch.changes);
  }

  /** Which changes are rejected must not depend on where batches are cut, so that always looks. */
  boolean needsLookUp() {
    boolean mustKnow = care == Care.LOOK_UP || services.settings().pipeline().skipInvalidRows();
    return fold.isAmbiguous() || (mustKnow && fold.hasAssumed());
  }

  Part keysPart() {
    keys = part(0, fold::forEachKey);
    return keys;
  }

  boolean lookUpKeys() {
    lookups.countRows(requireNonNull(keys), fold.keys());
    return true;
  }

  void foldAgain() {
    fold = fold.again();
  }

  /** The stop at the first partial update that has no row, unless such changes are rejected. */
  Optional<Merger.StopsAt> stop() {
    return services.settings().pipeline().skipInvalidRows()
        ? Optional.empty()
        : new Orphans(batch, fold).stop(services.settings());
  }

  Stream<Part> parts() {
    rows = part(batch.changes.bytes(), fold::forEachRow);
    versions = keepsHistory() ? part(batch.changes.bytes(), fold::forEachVersion) : null;
    Orphans orphans = new Orphans(batch, fold);
    if (batch.rejected.count() > 0 || orphans.exist()) {
      RowEncoder encoder = services.targets().rejects(services.state().rejectsTable());
      rejects =
          new Rejected(
              encoder,
              new Part(
                  encoder.shape(),
                  fold.keys(),
                  layout.kmsKey(),
                  batch.rejected.bytes(),
                  out -> orphans.forEachReject(encoder, out)));
    }
    return Stream.of(
            Optional.of(rows),
            Optional.ofNullable(versions),
            Optional.ofNullable(rejects).map(Rejected::rows))
        .flatMap(Optional::stream);
  }

  /**
   * Once the parts are staged. The argument has the tables whose inserts tend to find their keys
   * taken.
   */
  Work work(Set<TableRef> overwritten) {
    Part staged = requireNonNull(rows);
    Optional<Long> truncatedAt = batch.changes.truncatedAt();
    boolean inserts =
        fold.onlyInserts()
            && (shape.keyless() || (care == Care.TRUST && !overwritten.contains(shape.table())));
    KeyMatch match = new KeyMatch(shape, layout, fold.keys().range());
    if (!inserts && truncatedAt.isEmpty() && staged.rows() > 0) {
      match = lookups.narrowToPartitions(staged, match);
    }
    MirrorSql mirror = new MirrorSql(shape, layout, match, care);
    List<String> statements = new ArrayList<>();
    Set<TableRef> mutated = new HashSet<>(Set.of(shape.table()));
    Update update = new Update().put(Slot.SHAPE, shape.table(), shape);

    // Versions take absent columns from the mirror, so they go first.
    if (versions != null) {
      HistorySql history =
          new HistorySql(shape, services.targets().catalog().layout(Names.history(shape.table())));
      truncatedAt.ifPresent(clock -> statements.add(history.endAll(clock)));
      if (versions.rows() > 0) {
        statements.add(history.merge(mirror.derived(versions), fold.keys().range()));
      }
      mutated.add(Names.history(shape.table()));
    } else {
      update.remove(Slot.HISTORY, shape.table());
    }
    truncatedAt.ifPresent(clock -> statements.add(MirrorSql.truncate(shape, layout)));
    if (staged.rows() > 0) {
      statements.addAll(
          shape.keyless()
              ? List.of(
                  inserts
                      ? MirrorSql.insert(staged, shape, layout)
                      : new KeylessSql(shape, layout, match, care).merge(staged))
              : inserts ? mirror.insertNew(staged) : List.of(mirror.merge(staged)));
    }
    if (rejects != null) {
      RowEncoder table = rejects.encoder;
      statements.add(MirrorSql.insert(rejects.rows, table.shape(), table.layout()));
      mutated.add(table.shape().table());
    }
    update.put(Slot.TABLE, shape.table(), costs.addTo(shape.table(), batch.after()));
    return new Work(shape.table(), statements, update, mutated);
  }

  /**
   * A load writes no versions: its rows' times say nothing, so the history is seeded afterwards.
   */
  private boolean keepsHistory() {
    return shape.keepsHistory() && batch.after().watermark().inTrail();
  }

  private Part part(long bytes, Consumer<Consumer<FoldedRow>> content) {
    return new Part(shape, fold.keys(), layout.kmsKey(), bytes, content);
  }
}
