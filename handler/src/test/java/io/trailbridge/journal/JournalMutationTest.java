package io.trailbridge.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.config.PropertiesText;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever happens to a journal's files, it reads whole, is refused, or reads up to a commit and is
 * known to have lost its end.
 */
class JournalMutationTest {
  private static final int INPUTS = Boolean.getBoolean("trailbridge.long") ? 100_000 : 2000;
  private static final int COMMITS = 12;
  private static final Cursor START = new Cursor(0, 0);

  private enum Outcome {
    WHOLE,
    CUT_SHORT,
    REFUSED
  }

  @TempDir Path directory;
  private final List<Cursor> commits = new ArrayList<>(List.of(START));

  @Test
  void damageNeverPassesForChanges() throws IOException {
    try (PipelineFolder folder =
        PipelineFolder.lock(PropertiesText.read("@journalDirectory=" + directory).pipeline())) {
      write(folder);
      Segments segments = new Segments(folder, () -> "");
      List<Path> files = List.copyOf(segments.list().values());
      List<byte[]> sound = new ArrayList<>();
      for (Path file : files) {
        sound.add(Files.readAllBytes(file));
      }
      List<List<String>> records = new ArrayList<>();
      for (int i = 0; i < COMMITS; i++) {
        records.add(read(segments, commits.get(i), commits.get(i + 1)));
      }

      Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
      for (int seed = 0; seed < INPUTS; seed++) {
        SplittableRandom random = new SplittableRandom(seed);
        int victim = random.nextInt(files.size());
        byte[] content = sound.get(victim);
        for (int n = random.nextInt(1, 4); n > 0 && content.length > 0; n--) {
          content = mutate(content, random);
        }
        Files.delete(files.get(victim));
        if (random.nextInt(50) > 0) {
          Files.write(files.get(victim), content);
        }
        try {
          outcomes.merge(recover(segments, random.nextInt(COMMITS), records), 1, Integer::sum);
        } catch (RuntimeException | AssertionError e) {
          throw new AssertionError("Seed " + seed, e);
        }
        Files.deleteIfExists(files.get(victim));
        Files.write(files.get(victim), sound.get(victim));
      }
      assertThat(outcomes).containsOnlyKeys(Outcome.values());
      System.out.println(outcomes);
    }
  }

  private Outcome recover(Segments segments, int merged, List<List<String>> records)
      throws IOException {
    try {
      Recovery found =
          Recovery.scan(segments, commits.get(merged), Optional.of(commits.get(COMMITS).frame()));
      int kept = commits.indexOf(new Cursor(found.end(), 0));
      assertThat(read(segments, commits.get(merged), commits.get(kept)))
          .isEqualTo(records.subList(merged, kept).stream().flatMap(List::stream).toList());
      assertThat(found.cutShort()).isEqualTo(kept < COMMITS);
      return found.cutShort() ? Outcome.CUT_SHORT : Outcome.WHOLE;
    } catch (Fault refusal) {
      assertThat(refusal.kind()).isEqualTo(Fault.Kind.JOURNAL_DAMAGED);
      return Outcome.REFUSED;
    }
  }

  /** Three files of commits that all have one size, so that a frame fits another's place. */
  private void write(PipelineFolder folder) {
    try (Journal journal = Journal.open(folder, START, () -> "")) {
      for (int i = 1; i <= COMMITS; i++) {
        journal.beginSourceTransaction(new Entry.Transaction(i, Instant.EPOCH, "1", "x"));
        Bytes out = journal.nextRecord();
        Entry.beginChange('I', 0, new Position(0, 0, i, 0), out);
        out.writeDelimited(new byte[0]);
        out.writeDelimited(new byte[] {8, (byte) i});
        out.writeVarint(0);
        journal.endSourceTransaction();
        journal.commit();
        commits.add(journal.end());
        if (i == 4 || i == 8) {
          journal.startSegment();
        }
      }
    }
  }

  private byte[] mutate(byte[] original, SplittableRandom random) {
    int frame = (int) commits.get(1).frame();
    int unit = random.nextBoolean() && original.length >= frame ? frame : 1;
    int at = unit * random.nextInt(original.length / unit);
    int other = unit * random.nextInt(original.length / unit);
    int length = Math.min(unit * random.nextInt(1, 9), original.length - Math.max(at, other));
    byte[] copy = original.clone();
    switch (random.nextInt(7)) {
      case 0 -> copy[at] ^= (byte) (1 << random.nextInt(8));
      case 1 -> Arrays.fill(copy, at, at + length, (byte) -random.nextInt(2));
      case 2 -> System.arraycopy(original, other, copy, at, length);
      case 3 -> copy = Arrays.copyOf(original, at);
      case 4 -> copy = splice(original, at, at + length);
      case 5 -> copy = splice(original, at + length, at);
      default -> copy = splice(original, original.length, other);
    }
    return copy;
  }

  /** The bytes before one place, then those from another. */
  private static byte[] splice(byte[] bytes, int end, int resume) {
    return ByteBuffer.allocate(end + bytes.length - resume)
        .put(bytes, 0, end)
        .put(bytes, resume, bytes.length - resume)
        .array();
  }

  private static List<String> read(Segments segments, Cursor from, Cursor to) {
    List<String> records = new ArrayList<>();
    try (JournalReader reader = new JournalReader(segments, from, to)) {
      while (reader.next()) {
        records.add(
            HexFormat.of().formatHex(reader.array(), reader.entry().start(), reader.entry().end()));
      }
    }
    return records;
  }
}
