package io.trailbridge.replay.workload;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes legal statements for one table. It knows which keys are taken, and nothing else of the
 * rows: those are left to H2.
 */
final class RandomTable {
  private static final int MAX_KEYS = 7;

  /** A column, which keeps its identity when it is renamed. */
  static final class Column {
    String name;
    Domain domain;
    boolean dropped;

    Column(String name, Domain domain) {
      this.name = name;
      this.domain = domain;
    }
  }

  private enum Kind {
    KEYED,
    /** Keyless, with equal rows. */
    BAG,
    /** Keyless, with large objects. No trail tells apart rows that differ only in those. */
    HEAP
  }

  final String name;
  private final SplittableRandom random;
  private final Set<Workload.Feature> features;
  private final Kind kind;
  private final List<Column> key = new ArrayList<>();
  private final List<Column> others = new ArrayList<>();
  private final Map<String, Domain> formerColumns = new TreeMap<>();
  private final List<List<String>> keys = new ArrayList<>();
  private List<List<String>> taken = new ArrayList<>();
  private int named;

  RandomTable(String name, SplittableRandom random, Set<Workload.Feature> features) {
    this.name = name;
    this.random = random;
    this.features = features;
    int draw = random.nextInt(features.contains(Workload.Feature.KEYLESS_TABLES) ? 0 : 2, 7);
    this.kind = draw == 0 ? Kind.BAG : draw == 1 ? Kind.HEAP : Kind.KEYED;
    for (int i = random.nextInt(3) == 0 ? random.nextInt(2, 4) : 1; i > 0; i--) {
      key.add(new Column("K" + i, random.nextInt(4) == 0 ? Domain.INTEGER : any(Domain.INDEXABLE)));
    }
    for (int i = random.nextInt(1, 5); i > 0; i--) {
      others.add(new Column("C" + ++named, anyDomain()));
    }
    if (kind == Kind.HEAP) {
      others.add(new Column("C" + ++named, any(Domain.LARGE)));
    }
    boolean nullable = key.size() > 1 && random.nextBoolean();
    Stream.generate(
            () -> key.stream().map(c -> keyPart(c, nullable ? 3 : Integer.MAX_VALUE)).toList())
        .limit(40)
        .filter(values -> !values.stream().allMatch("NULL"::equals))
        .distinct()
        .limit(kind == Kind.BAG ? 3 : MAX_KEYS)
        .forEach(keys::add);
  }

  boolean hasKey() {
    return kind == Kind.KEYED;
  }

  List<Column> columns() {
    return Stream.concat(key.stream(), others.stream()).toList();
  }

  String create() {
    boolean nullable = keys.stream().anyMatch(values -> values.contains("NULL"));
    List<String> parts = new ArrayList<>();
    columns()
        .forEach(column ->
            parts.add(random.nextInt(parts.size() + 1), column.name + " " + column.domain.type()));
    if (hasKey()) {
      parts.add((nullable ? "UNIQUE (" : "PRIMARY KEY (") + names(key) + ")");
    }
    return "CREATE TABLE " + name + " (" + String.join(", ", parts) + ")";
  }

  /** Gives the action that returns to this moment, as a rollback does. */
  Runnable savepoint() {
    List<List<String>> then = List.copyOf(taken);
    return () -> taken = new ArrayList<>(then);
  }

  String change() {
    List<List<String>> free =
        keys.stream().filter(k -> kind == Kind.BAG || !taken.contains(k)).toList();
    int draw = random.nextInt(12);
    if (taken.isEmpty() || (!free.isEmpty() && draw < (taken.size() < 3 ? 7 : 3))) {
      return insert(any(free));
    }
    List<String> row = any(taken);
    if (draw == 7) {
      taken.remove(row);
      return "DELETE FROM " + name + " WHERE " + one(row);
    }
    if (draw >= 10 && hasKey()) {
      return permute();
    }
    if (draw >= 8 && !free.isEmpty()) {
      List<String> to = any(free);
      taken.set(taken.indexOf(row), to);
      return update(assignKey(to::get), one(row));
    }
    return update(List.of(assignment(any(others))), draw == 6 ? "1 = 1" : one(row));
  }

  String truncate() {
    taken.clear();
    return "TRUNCATE TABLE " + name;
  }

  String alter() {
    Column column = any(others);
    Column widened = any(columns());
    int draw = random.nextInt(5);
    String action;
    if (draw == 0 && others.size() > 1) {
      others.remove(column);
      formerColumns.put(column.name, column.domain);
      column.dropped = true;
      action = "DROP COLUMN " + column.name;
    } else if (draw == 1) {
      String former = column.name;
      column.name = freeName(column.domain);
      formerColumns.put(former, column.domain);
      action = "RENAME COLUMN " + former + " TO " + column.name;
    } else if (draw <= 3 && widened.domain.wider().isPresent()) {
      Domain wider = widened.domain.wider().get();
      widened.domain = outgrows() ? wider : wider.limitedTo(widened.domain);
      action = "MODIFY " + widened.name + " " + wider.type();
    } else {
      Domain domain = anyDomain();
      others.add(new Column(freeName(domain), domain));
      action =
          "ADD (%s %s%s)"
              .formatted(
                  others.getLast().name,
                  domain.type(),
                  random.nextInt(3) > 0 ? " DEFAULT " + domain.constant() : "");
    }
    return "ALTER TABLE " + name + " " + action;
  }

  private String insert(List<String> row) {
    taken.add(row);
    String values =
        Stream.concat(row.stream(), others.stream().map(this::value)).collect(joining(", "));
    return "INSERT INTO %s (%s) VALUES (%s)".formatted(name, names(columns()), values);
  }

  /** One statement that moves several rows, often onto one another's keys: a shift or a swap. */
  private String permute() {
    List<List<String>> from = shuffled(taken).subList(0, random.nextInt(taken.size()) + 1);
    taken.removeAll(from);
    List<List<String>> to =
        shuffled(keys.stream().filter(k -> !taken.contains(k)).toList()).subList(0, from.size());
    taken.addAll(to);
    return update(
        assignKey(part ->
            IntStream.range(0, from.size())
                .mapToObj(
                    i -> "WHEN %s THEN %s".formatted(matching(from.get(i)), typed(part, to.get(i))))
                .collect(joining(" ", "CASE ", " END"))),
        from.stream().map(this::matching).collect(joining(" OR ")));
  }

  private String update(List<String> assignments, String condition) {
    Map<String, String> byColumn = new LinkedHashMap<>();
    Stream.concat(
            assignments.stream(),
            others.stream().filter(_ -> random.nextInt(4) == 0).map(this::assignment))
        .forEach(assignment -> byColumn.putIfAbsent(assignment.split(" ", 2)[0], assignment));
    return "UPDATE %s SET %s WHERE %s"
        .formatted(name, String.join(", ", byColumn.values()), condition);
  }

  private List<String> assignKey(IntFunction<String> value) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> key.get(i).name + " = " + value.apply(i))
        .toList();
  }

  private String assignment(Column column) {
    return column.name + " = " + value(column);
  }

  private String one(List<String> row) {
    return matching(row) + (kind == Kind.BAG ? " AND ROWNUM = 1" : "");
  }

  private String matching(List<String> row) {
    return IntStream.range(0, key.size())
        .mapToObj(
            i -> key.get(i).name + (row.get(i).equals("NULL") ? " IS NULL" : " = " + typed(i, row)))
        .collect(joining(" AND "));
  }

  /** H2 compares text with and without padding unless both sides have one type. */
  private String typed(int part, List<String> row) {
    String type = key.get(part).domain.type();
    return type.startsWith("CHAR") ? "CAST(" + row.get(part) + " AS " + type + ")" : row.get(part);
  }

  private String keyPart(Column column, int oneNullIn) {
    return random.nextInt(oneNullIn) == 0 ? "NULL" : any(column.domain.literals());
  }

  private String value(Column column) {
    List<String> literals = column.domain.literals();
    return random.nextInt(5) == 0
        ? "NULL"
        : any(kind == Kind.BAG ? literals.subList(0, 1) : literals);
  }

  /** A new name, or one that a dropped or renamed column had. */
  private String freeName(Domain domain) {
    List<String> former =
        formerColumns.keySet().stream()
            .filter(old -> outgrows() || formerColumns.get(old).equals(domain))
            .toList();
    String chosen = former.isEmpty() || random.nextBoolean() ? "C" + ++named : any(former);
    formerColumns.remove(chosen);
    return chosen;
  }

  private boolean outgrows() {
    return features.contains(Workload.Feature.OUTGROWN_TYPES);
  }

  private Domain anyDomain() {
    return switch (random.nextInt(6)) {
      case 0 -> kind == Kind.BAG ? Domain.TEXT : any(Domain.LARGE);
      case 1 -> Domain.INTEGER;
      case 2 -> Domain.DAY;
      default -> any(Domain.INDEXABLE);
    };
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(column -> column.name).collect(joining(", "));
  }

  private <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  private <T> T any(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
