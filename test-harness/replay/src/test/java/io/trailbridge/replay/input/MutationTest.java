package io.trailbridge.replay.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.trailbridge.replay.input.csv.CsvExtract;
import io.trailbridge.replay.input.csv.CsvOptions;
import io.trailbridge.replay.input.defgen.Definitions;
import io.trailbridge.replay.params.Parameters;
import java.lang.management.ManagementFactory;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damaged files give a result or a refusal that names the file, and never much allocation. */
@Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MutationTest {
  private static final int INPUTS = Boolean.getBoolean("trailbridge.long") ? 100_000 : 500;
  private static final long MAX_ALLOCATION = 32 << 20;
  private static final byte[] TELLING = "\0\1\3\177\"'`*.,;()&-\n 09{}[]:".getBytes(UTF_8);
  private static final TableDefinition CAR =
      TableDefinition.of(new QualifiedName("PDB", "SHOP", "CAR"), TrailBuilder.CAR);

  @TempDir Path folder;

  @Test
  void bigEndianTrails() {
    mutate(TrailBuilder.everyKind(ByteOrder.BIG_ENDIAN), MutationTest::readTrail);
  }

  @Test
  void littleEndianTrails() {
    mutate(TrailBuilder.everyKind(ByteOrder.LITTLE_ENDIAN), MutationTest::readTrail);
  }

  @Test
  void defgenFiles() {
    mutate(DefinitionsTest.FILE.getBytes(UTF_8), Definitions::read);
  }

  @Test
  void parameterFiles() {
    String text =
        """
        REPLICAT rbq -- cars
        SOURCEDEFS ./dirdef/shop.def
        GROUPTRANSOPS &
          500
        DDL INCLUDE MAPPED OBJNAME shop.* EXCLUDE OPTYPE DROP INSTR 'x'
        GETTRUNCATES
        MAPEXCLUDE pdb.shop.tmp*
        MAP "SHOP".c?r, TARGET `my-project`.`dwh`.*, KEYCOLS (id, "MODEL"), THREAD (1);
        MAP *.*.*, TARGET *.*, INSERTALLRECORDS;
        """;
    mutate(text.getBytes(UTF_8), file -> Parameters.read(file).targetsOf(CAR));
  }

  @Test
  void jsonCaptures() {
    String text =
        """
        {"table":"S.T","op_type":"I","op_ts":"2026-01-02 03:04:05.000000","pos":"00000000000000001000","primary_keys":["ID"],"after":{"ID":1.5e3,"D":"2026-01-02:03:04:05"}}
        {"schema":{"fields":[{"field":"P","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}}]},"payload":{"table":"S.U","op_type":"D","op_ts":"2026-01-02 03:04:06","pos":"2000","tokens":{"L":"5"},"P":"MDk="}}
        """;
    mutate(text.getBytes(UTF_8), MutationTest::readTrail);
  }

  @Test
  void csvExtracts() {
    String text =
        "Cars\n"
            + "ID,MODEL,PRICE,SOLD\n"
            + "1,\"a \"\"b\"\"\",\"1,234.5\",31-JAN-2026 01.05.00.5 PM\n"
            + "2,,1e50,2026-01-31 13:05\n\n"
            + "2 rows selected.\n";
    mutate(
        text.getBytes(UTF_8),
        file ->
            Events.of(
                new InitialLoad(
                    new CsvExtract(List.of(file), CAR, new CsvOptions()),
                    new TrailEvent.Commit(Instant.EPOCH, null, null))));
  }

  private static void readTrail(Path file) {
    List<String> events = Events.spelt(Events.open(file));
    assertThat(events.isEmpty() || events.getLast().endsWith(";"))
        .as("ends with a commit")
        .isTrue();
  }

  private void mutate(byte[] original, Consumer<Path> reader) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    reader.accept(Events.write(folder.resolve("mutant"), original));
    int refused = 0;
    for (int seed = 0; seed < INPUTS; seed++) {
      Path file =
          Events.write(folder.resolve("mutant"), mutant(original, new SplittableRandom(seed)));
      long allocated = threads.getCurrentThreadAllocatedBytes();
      try {
        reader.accept(file);
      } catch (InputException e) {
        assertThat(e.getMessage()).as("seed %d", seed).startsWith(file.toString());
        refused++;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - allocated)
          .as("seed %d", seed)
          .isLessThan(MAX_ALLOCATION);
    }
    assertThat(refused).isStrictlyBetween(0, INPUTS);
  }

  private static byte[] mutant(byte[] original, SplittableRandom random) {
    byte[] bytes = original.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > 0; edits--) {
      int at = random.nextInt(bytes.length);
      int end = Math.min(bytes.length, at + 1 + random.nextInt(24));
      switch (random.nextInt(8)) {
        case 0 -> bytes = joined(bytes, at, bytes.length);
        case 1 -> bytes = joined(bytes, at, end);
        case 2 -> bytes = joined(bytes, end, at);
        case 3 -> bytes[at] = (byte) random.nextInt(256);
        case 4 -> Arrays.fill(bytes, at, Math.min(end, at + 4), (byte) -1);
        case 5 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        default -> bytes[at] = TELLING[random.nextInt(TELLING.length)];
      }
    }
    return bytes;
  }

  /** The bytes up to one offset, then those from another: a cut or a repeat. */
  private static byte[] joined(byte[] bytes, int upTo, int from) {
    byte[] result = Arrays.copyOf(bytes, upTo + bytes.length - from);
    System.arraycopy(bytes, from, result, upTo, bytes.length - from);
    return result;
  }
}
