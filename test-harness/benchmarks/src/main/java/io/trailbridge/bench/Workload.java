package io.trailbridge.bench;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded rows, as the text that GoldenGate gives a handler. Keys never repeat; other values do,
 * past the shape's number of distinct rows.
 *
 * @param rows the values of {@link RowShape#allColumns}, with null for NULL
 */
record Workload(RowShape shape, List<@Nullable String[]> rows) {
  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd:HH:mm:ss.SSSSSSSSS", Locale.ROOT);

  /** What a baseline sends in one request. */
  private static final int BATCH_ROWS = 500;

  private static final long FIRST_KEY = 1_000_000_000;

  /** It shares no factor with {@link #FIRST_KEY}, so scattered keys do not repeat either. */
  private static final long SCATTER = 618_033_989;

  private static final LocalDateTime FIRST_DAY = LocalDateTime.of(2017, 1, 1, 0, 0);
  private static final long TEN_YEARS_OF_MICROS = Duration.ofDays(3652).toNanos() / 1000;
  private static final List<String> ACCENTED = List.of("müller", "café", "são", "łódź", "東京");

  /** Keys rise as from a sequence, or come in no order. */
  enum KeyOrder {
    RISING,
    SCATTERED
  }

  static Workload of(RowShape shape, int count) {
    return of(shape, count, KeyOrder.RISING);
  }

  static Workload of(RowShape shape, int count, KeyOrder keys) {
    SplittableRandom random = new SplittableRandom(1);
    List<RowShape.Column> columns = shape.sourceColumns();
    List<@Nullable String[]> rows = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      @Nullable String[] row;
      if (number < shape.distinctRows) {
        row = new String[shape.allColumns().size()];
        for (int i = 1; i < columns.size(); i++) {
          row[i] =
              shape != RowShape.NARROW && random.nextInt(10) == 0
                  ? null
                  : value(columns.get(i), random);
        }
      } else {
        row = rows.get(number % shape.distinctRows).clone();
      }
      row[0] =
          Long.toString(
              FIRST_KEY + (keys == KeyOrder.RISING ? number : number * SCATTER % FIRST_KEY));
      row[columns.size()] = "I";
      row[columns.size() + 1] = Trail.position(number).getPosition();
      row[columns.size() + 2] = TIME.format(Trail.commitTime(number).atOffset(ZoneOffset.UTC));
      rows.add(row);
    }
    return new Workload(shape, rows);
  }

  List<List<@Nullable String[]>> batches() {
    return rows.stream().gather(Gatherers.windowFixed(BATCH_ROWS)).toList();
  }

  private static String value(RowShape.Column column, SplittableRandom random) {
    return switch (column.type()) {
      case INT64 -> Long.toString(upToDigits(1, 12, random));
      case NUMERIC ->
          BigDecimal.valueOf(upToDigits(column.scale() + 1, 12, random), column.scale())
              .toPlainString();
      case STRING ->
          switch (column.turn() % 3) {
            case 0 -> word(random).toUpperCase(Locale.ROOT);
            case 1 -> words(random.nextInt(2, 4), random);
            default -> words(random.nextInt(4, 16), random);
          };
      default ->
          TIME.format(FIRST_DAY.plus(random.nextLong(TEN_YEARS_OF_MICROS), ChronoUnit.MICROS));
    };
  }

  private static long upToDigits(int least, int most, SplittableRandom random) {
    return random.nextLong(Math.powExact(10L, random.nextInt(least, most + 1)));
  }

  private static String words(int count, SplittableRandom random) {
    String last =
        random.nextInt(20) == 0 ? ACCENTED.get(random.nextInt(ACCENTED.size())) : word(random);
    return Stream.generate(() -> word(random))
        .limit(count - 1)
        .collect(joining(" ", "", " " + last));
  }

  private static String word(SplittableRandom random) {
    return random
        .ints(random.nextInt(3, 9), 'a', 'z' + 1)
        .mapToObj(Character::toString)
        .collect(joining());
  }
}
