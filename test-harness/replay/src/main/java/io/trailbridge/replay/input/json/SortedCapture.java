package io.trailbridge.replay.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.json.Entry.Found;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A capture in trail order and without repeats, kept on disk so that memory stays flat. */
final class SortedCapture {
  private static final JsonMapper MAPPER = new JsonMapper();

  /** Commit times are not quite in order even within one trail. */
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

  /** An operation, and how many came before it in the capture. */
  record Numbered(long number, Found found) {}

  private final InputFile file = InputFile.temporary("the sorted copy of the input");

  SortedCapture(Cursor<Entry> entries, Consumer<String> notices) {
    InputFile scratch = InputFile.temporary(file.name());
    try (MVStore store =
            new MVStore.Builder().fileName(scratch.path().toString()).compress().open();
        Writer out = Files.newBufferedWriter(file.path())) {
      store.setRetentionTime(0);
      MVMap<String, String> byPosition = store.openMap("operations");
      long count = index(entries, byPosition);
      write(byPosition.values(), out);
      notices.accept(
          "Put %d operations in order of position and left out %d exact repeats"
              .formatted(byPosition.sizeAsLong(), count - byPosition.sizeAsLong()));
    } catch (IOException | MVStoreException e) {
      throw new InputException(file.name(), "cannot be written to " + file.path(), e);
    } finally {
      scratch.path().toFile().delete();
    }
  }

  private static long index(Cursor<Entry> entries, Map<String, String> byPosition) {
    long count = 0;
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      Found found =
          switch (entry) {
            case Found operation -> operation;
            case Entry.Statement ddl ->
                throw ddl.place()
                    .fault(
                        "DDL has no position, so the operations around it cannot be put in order;"
                            + " give each file once, oldest first");
          };
      Entry.Operation operation = found.operation();
      // DELETE sorts before INSERT, which is their order in a key change.
      String key = operation.position() + " " + operation.table() + "\n" + operation.kind();
      String earlier =
          byPosition.putIfAbsent(key, MAPPER.writeValueAsString(new Numbered(count++, found)));
      if (earlier != null && !parse(earlier).found().operation().equals(operation)) {
        throw clash(found, parse(earlier).found());
      }
    }
    return count;
  }

  private static void write(Collection<String> sorted, Writer out) throws IOException {
    PositionOrder order = new PositionOrder();
    Map<QualifiedName, Numbered> latest = new HashMap<>();
    for (String line : sorted) {
      Numbered next = parse(line);
      Entry.Operation operation = next.found().operation();
      Numbered previous = requireNonNullElse(latest.put(operation.table(), next), next);
      if (!order.admits(operation)) {
        throw clash(next.found(), previous.found());
      }
      Instant previousTime = previous.found().operation().commit().time();
      if (previous.number() > next.number()
          && previousTime.isAfter(operation.commit().time().plus(CLOCK_SLACK))) {
        throw previous
            .found()
            .place()
            .fault(
                "the operation is newer than the one at %s but has a lower position, so the trail was re-created; replay the two parts apart, raising trailEpoch for the second"
                    .formatted(next.found().place()));
      }
      out.write(line);
      out.write('\n');
    }
  }

  private static InputException clash(Found one, Found other) {
    return one.place()
        .fault(
            "another operation on %s has the same position %s, at %s; the capture mixes trails, so replay each apart"
                .formatted(one.operation().table(), one.operation().position(), other.place()));
  }

  private static Numbered parse(String line) {
    return MAPPER.readValue(line, Numbered.class);
  }

  Cursor<Entry> entries() {
    BufferedReader lines = new BufferedReader(new InputStreamReader(file.open(), UTF_8));
    return new Cursor<>() {
      @Override
      public @Nullable Entry next() {
        try {
          String line = lines.readLine();
          return line == null ? null : parse(line).found();
        } catch (IOException e) {
          throw file.unreadable(e);
        }
      }

      @Override
      public void close() {
        file.close(lines);
      }
    };
  }
}
