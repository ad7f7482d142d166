package io.trailbridge.fold;

import io.trailbridge.change.Operation;
import io.trailbridge.schema.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random source transactions on one table, with the rows that the source has after each. */
final class Workload {
  static final int COLUMNS = 4;

  /** A change as the journal has it. An absent column has no entry; NULL is empty. */
  record Change(
      Operation.Kind kind, List<Optional<Long>> old, Map<Integer, Optional<Long>> values) {}

  record Transaction(List<Change> changes, List<List<Optional<Long>>> rowsAfter) {}

  private final Random random;
  private final boolean keyless;
  private final boolean compressed;
  private final int keySpace;
  private final List<List<Optional<Long>>> rows = new ArrayList<>();
  private List<Change> changes = new ArrayList<>();

  Workload(Random random, Shape shape) {
    this.random = random;
    this.keyless = shape.keyless();
    this.compressed = random.nextInt(4) > 0;
    this.keySpace = 3 + random.nextInt(10);
  }

  Transaction next() {
    changes = new ArrayList<>();
    for (int statements = 1 + random.nextInt(5); statements > 0; statements--) {
      switch (rows.isEmpty() ? 0 : random.nextInt(7)) {
        case 0, 1 -> insert();
        case 2 -> changes.add(new Change(Operation.Kind.DELETE, rows.remove(anyRow()), Map.of()));
        case 3 -> update(anyRow(), 1 + random.nextInt(COLUMNS - 1), value());
        case 4 -> freeKey().ifPresent(key -> update(anyRow(), 0, key));
        default -> permuteKeys();
      }
    }
    return new Transaction(changes, List.copyOf(rows));
  }

  static Change insertOf(List<Optional<Long>> row) {
    return new Change(Operation.Kind.INSERT, List.of(), image(row, column -> true));
  }

  private void insert() {
    freeKey()
        .ifPresent(key -> {
          // Without a key, the last column is a large object, and equal rows share it.
          Optional<Long> third = value();
          List<Optional<Long>> row =
              List.of(key, value(), third, keyless ? Optional.of(7L) : value());
          rows.add(row);
          changes.add(insertOf(row));
        });
  }

  /**
   * One statement that moves several rows, each perhaps onto a key that another has yet to leave.
   */
  private void permuteKeys() {
    List<Integer> moved = new ArrayList<>(IntStream.range(0, rows.size()).boxed().toList());
    Collections.shuffle(moved, random);
    moved = moved.subList(0, 1 + random.nextInt(moved.size()));
    List<Optional<Long>> keys =
        new ArrayList<>(moved.stream().map(row -> rows.get(row).get(0)).toList());
    freeKey().ifPresent(keys::add);
    Collections.shuffle(keys, random);
    for (int i = 0; i < moved.size(); i++) {
      update(moved.get(i), 0, keys.get(i));
    }
  }

  private void update(int index, int column, Optional<Long> value) {
    if (keyless && column == COLUMNS - 1) {
      return;
    }
    List<Optional<Long>> old = rows.get(index);
    List<Optional<Long>> row = new ArrayList<>(old);
    row.set(column, value);
    rows.set(index, List.copyOf(row));
    IntPredicate logged = i -> !compressed || i == 0 || i == column || (keyless && i < COLUMNS - 1);
    changes.add(new Change(Operation.Kind.UPDATE, old, image(row, logged)));
  }

  private Optional<Optional<Long>> freeKey() {
    long number = random.nextLong(keySpace) - 1;
    Optional<Long> key = number == 0 ? Optional.empty() : Optional.of(number);
    return keyless || rows.stream().noneMatch(row -> row.get(0).equals(key))
        ? Optional.of(key)
        : Optional.empty();
  }

  private Optional<Long> value() {
    return random.nextInt(4) == 0
        ? Optional.empty()
        : Optional.of(random.nextLong(keyless ? 2 : 1000));
  }

  private int anyRow() {
    return random.nextInt(rows.size());
  }

  private static Map<Integer, Optional<Long>> image(List<Optional<Long>> row, IntPredicate logged) {
    return IntStream.range(0, COLUMNS)
        .filter(logged)
        .boxed()
        .collect(Collectors.toMap(i -> i, row::get));
  }
}
