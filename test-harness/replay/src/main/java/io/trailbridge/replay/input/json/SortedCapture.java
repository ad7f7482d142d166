package io.trailbridge.replay.input.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.json.Entry.Found;
import io.trailbridge.replay.input.json.Entry.Operation;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * A capture in trail order and without repeats, kept on disk so that memory stays flat. Each line
 * is a sort key, a tab and a {@link Numbered}.
 */
final class SortedCapture {
  private static final JsonMapper MAPPER = compactMapper();

  /** Commit times are not quite in order even within one trail. */
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

  /** An operation, and how many came before it in the capture. */
  record Numbered(long number, Found found) {
    Operation operation() {
      return found.operation();
    }
  }

  private final PositionOrder order = new PositionOrder();
  private final Map<QualifiedName, Numbered> latest = new HashMap<>();
  private final Lines lines;
  private long repeats;

  SortedCapture(Cursor<Entry> entries, Consumer<String> notices) {
    LineSorter sorter = new LineSorter();
    long count = 0;
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      switch (entry) {
        case Found found -> sorter.add(line(new Numbered(count++, found)));
        case Entry.Statement ddl ->
            throw ddl.place()
                .fault(
                    "DDL has no position, so the operations around it cannot be put in order; give"
                        + " each file once, oldest first");
      }
    }
    Cursor<String> sorted = sorter.sorted();
    lines = Lines.of(Cursor.of(() -> nextDistinct(sorted), sorted::close));
    notices.accept(
        "Put %d operations in order of position and left out %d exact repeats"
            .formatted(count - repeats, repeats));
  }

  Cursor<Entry> entries() {
    Cursor<String> each = lines.read();
    return Cursor.of(
        () -> Optional.ofNullable(each.next()).map(line -> parse(line).found()).orElse(null),
        each::close);
  }

  private @Nullable String nextDistinct(Cursor<String> sorted) {
    for (String line = sorted.next(); line != null; line = sorted.next()) {
      Numbered next = parse(line);
      Numbered previous = latest.get(next.operation().table());
      if (previous == null || !previous.operation().equals(next.operation())) {
        checkOrder(requireNonNullElse(previous, next), next);
        latest.put(next.operation().table(), next);
        return line;
      }
      repeats++;
    }
    return null;
  }

  private void checkOrder(Numbered previous, Numbered next) {
    Operation operation = next.operation();
    Found laterInFile = previous.number() > next.number() ? previous.found() : next.found();
    Found earlierInFile = previous.number() > next.number() ? next.found() : previous.found();
    if (!order.admits(operation)) {
      throw laterInFile
          .place()
          .fault(
              "another operation on %s has the same position %s, at %s; the capture mixes trails, so replay each apart"
                  .formatted(operation.table(), operation.position(), earlierInFile.place()));
    }
    if (previous.number() > next.number()
        && previous
            .operation()
            .commit()
            .time()
            .isAfter(operation.commit().time().plus(CLOCK_SLACK))) {
      throw laterInFile
          .place()
          .fault(
              "the operation is newer than the one at %s but has a lower position, so the trail was re-created; replay the two parts apart, raising trailEpoch for the second"
                  .formatted(earlierInFile.place()));
    }
  }

  /** DELETE sorts before INSERT, which is their order in a key change. */
  private static String line(Numbered numbered) {
    Operation operation = numbered.operation();
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(operation.position().seqno())
        + hex.toHexDigits(operation.position().rba())
        + operation.kind()
        + hex.toHexDigits(numbered.number())
        + '\t'
        + MAPPER.writeValueAsString(numbered);
  }

  private static Numbered parse(String line) {
    return MAPPER.readValue(line.substring(line.indexOf('\t')), Numbered.class);
  }

  /** Writes records as arrays, which halves the file. */
  private static JsonMapper compactMapper() {
    JsonMapper.Builder mapper = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII);
    for (Class<?> type :
        List.of(
            Json.Scalar.class,
            Operation.class,
            QualifiedName.class,
            JsonRecords.Place.class,
            TrailEvent.Commit.class)) {
      mapper.withConfigOverride(
          type, override -> override.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.ARRAY)));
    }
    return mapper.build();
  }
}
