package io.trailbridge.replay.replicat;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.sql.SqlScript;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
  private static final String TABLE = "CREATE TABLE s.t (id NUMBER(9) PRIMARY KEY);";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "1 C 2 C,      1 C 2 C",
    "1 C 2 C,      1 C",
    "1 C 2 C,      1 C 2 C 3 C",
    "1 2,          1 2 3",
    "1 C 2 R,      1 C 2 C",
    "1 C x 2 C,    1 C x 2 C y",
    "1 C 2 C 9 3,  1 C 2 C 4 3",
    "1 C x 9,      1 C y 2"
  })
  void acceptsTheSameChangesAndCorrectionsOfUncommittedOnes(String first, String second) {
    replayUntilNine(script(first));

    assertThatNoException().isThrownBy(() -> replay(script(second)));
  }

  @ParameterizedTest
  @CsvSource({
    "1 C,          2 C",
    "1 C 2 C,      1 C 3 C 4 C",
    "1 C 2 C,      1 C 2 R 3 C",
    "1 C 2 R 3 C,  1 C 2 C",
    "1 C x,        1 C y",
    "1 C x 2 C,    1 C 2 C",
    "1 C 2 C 9,    1 C 3 C"
  })
  void refusesOtherChangesAtCommittedPositions(String first, String second) {
    replayUntilNine(script(first));

    assertThatThrownBy(() -> replay(script(second)))
        .isInstanceOf(InputException.class)
        .hasMessageEndingWith("refused");
  }

  @Test
  void remembersTheLongestInputThroughShorterAndRefusedOnes() {
    replay(script("1 C 2 C 3 C"));
    replay(script("1 C"));
    assertThatThrownBy(() -> replay(script("4 C"))).hasMessageEndingWith("refused");

    assertThatThrownBy(() -> replay(script("1 C 2 C 4 C"))).hasMessageEndingWith("refused");
  }

  @Test
  void acceptsLaterPartsOfOneTrail() {
    replay(script("1 C 2 C"));
    replay(new Tail(script("1 C 2 C 3 C"), 2));
    replay(new Tail(script("1 C 2 C 3 C 4 C"), 4));

    assertThatThrownBy(() -> replay(new Tail(script("1 C 2 C 3 C 5 C"), 4)))
        .hasMessageEndingWith("refused");
  }

  private record Tail(Input whole, int skipped) implements Input {
    @Override
    @MustBeClosed
    public Stream<TrailEvent> events() {
      return whole.events().skip(skipped);
    }
  }

  /** A digit inserts a row, C commits, R rolls back, and a small letter adds a column. */
  private static SqlScript script(String words) {
    return SqlScript.of(
        TABLE
            + Pattern.compile(" ")
                .splitAsStream(words)
                .map(word ->
                    switch (word) {
                      case "C" -> "COMMIT;";
                      case "R" -> "ROLLBACK;";
                      case "x", "y" -> "ALTER TABLE s.t ADD " + word + " DATE;";
                      default -> "INSERT INTO s.t (id) VALUES (" + word + ");";
                    })
                .collect(joining()));
  }

  private void replay(Input input) {
    replay(input, _ -> false);
  }

  /** Stops at row 9, as a handler does at a value that it cannot store. */
  private void replayUntilNine(Input input) {
    replay(input, change -> change.after().contains(new Cell.Text("9")));
  }

  private void replay(Input input, Predicate<TrailEvent.RowChange> stops) {
    try (Ledger ledger = new Ledger(directory.resolve("ledger"), "refused");
        Stream<TrailEvent> events = ledger.watch(input).events()) {
      for (Iterator<TrailEvent> each = events.iterator(); each.hasNext(); ) {
        if (each.next() instanceof TrailEvent.RowChange change) {
          if (stops.test(change)) {
            return;
          } else if (change.last()) {
            ledger.committing(change.position());
          }
        }
      }
      ledger.finished();
    }
  }
}
