package io.trailbridge.fold;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldTest {
  private static final int WORKLOADS = Boolean.getBoolean("trailbridge.long") ? 20_000 : 400;
  private static final long AMPLE_HEAP = 1L << 30;

  @TempDir Path folder;

  @Test
  void mirrorEqualsSourceWhereverBatchesAreCut() {
    for (int seed = 0; seed < WORKLOADS; seed++) {
      Random random = new Random(seed);
      Shape shape = shape(seed % 4);
      Workload workload = new Workload(random, shape);
      ModelMirror batched = new ModelMirror(shape);
      ModelMirror oneByOne = new ModelMirror(shape);
      for (int batches = 0; batches < 4; batches++) {
        List<Workload.Transaction> batch =
            Stream.generate(workload::next).limit(1 + random.nextInt(6)).toList();
        merge(batched, batch, AMPLE_HEAP);
        batch.forEach(transaction -> merge(oneByOne, List.of(transaction), AMPLE_HEAP));

        assertThat(batched.liveRows())
            .as("seed %s", seed)
            .containsExactlyInAnyOrderElementsOf(batch.get(batch.size() - 1).rowsAfter());
        assertThat(batched.rows())
            .as("deleted rows of seed %s", seed)
            .containsExactlyInAnyOrderElementsOf(oneByOne.rows());
      }
    }
  }

  @Test
  void lastInsertOfAKeyWinsInWhateverOrderKeysCome() {
    for (int seed = 0; seed < WORKLOADS; seed++) {
      Random random = new Random(seed);
      LongStream rising = LongStream.range(0, random.nextInt(20)).map(i -> i * 10);
      LongStream scattered = random.longs(random.nextInt(20), -50, 250);
      Map<Long, List<Optional<Long>>> lastRows = new HashMap<>();
      List<Workload.Change> inserts = new ArrayList<>();
      for (long key : LongStream.concat(rising, scattered).toArray()) {
        List<Optional<Long>> row =
            Stream.of(key, (long) inserts.size(), 0L, 0L).map(Optional::of).toList();
        lastRows.put(key, row);
        inserts.add(Workload.insertOf(row));
      }
      ModelMirror mirror = new ModelMirror(shape(0));

      merge(mirror, List.of(new Workload.Transaction(inserts, List.of())), AMPLE_HEAP);

      assertThat(mirror.liveRows())
          .as("seed %s", seed)
          .containsExactlyInAnyOrderElementsOf(lastRows.values());
    }
  }

  @Test
  void batchBeyondTheHeapBudgetFoldsOnDisk() {
    Shape shape = shape(0);
    Workload workload = new Workload(new Random(1), shape);
    List<Workload.Transaction> batch = Stream.generate(workload::next).limit(20_000).toList();
    ModelMirror mirror = new ModelMirror(shape);

    merge(mirror, batch, 0);

    assertThat(mirror.liveRows())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(batch.get(batch.size() - 1).rowsAfter());
    assertThat(folder).isEmptyDirectory();
  }

  private void merge(ModelMirror mirror, List<Workload.Transaction> batch, long heapBudget) {
    try (Scratch scratch = new Scratch(folder.resolve("scratch"), heapBudget)) {
      mirror.merge(batch, scratch);
    }
  }

  /** The variant's low bit makes the table keyless, and the next makes it keep deleted rows. */
  private static Shape shape(int variant) {
    boolean keyless = variant % 2 == 1;
    int keyColumns = keyless ? Workload.COLUMNS - 1 : 1;
    List<Shape.Column> columns =
        IntStream.range(0, Workload.COLUMNS)
            .mapToObj(i ->
                new Shape.Column(
                    "C" + i,
                    ColumnType.INT64,
                    "C" + i,
                    SourceColumn.Type.DECIMAL,
                    ColumnType.INT64,
                    i < keyColumns))
            .toList();
    return new Shape(
        new TableRef("project", "dataset", "table"),
        new SourceName("", "S", "T"),
        columns,
        keyless,
        variant >= 2 ? Map.of(OwnColumn.DELETED, "deleted") : Map.of());
  }
}
