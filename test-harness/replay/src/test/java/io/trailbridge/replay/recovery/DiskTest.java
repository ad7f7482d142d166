package io.trailbridge.replay.recovery;

import static io.trailbridge.replay.recovery.Estate.THREE;
import static io.trailbridge.replay.recovery.Estate.assertStops;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.trailbridge.change.Fault.Kind;
import io.trailbridge.replay.recovery.Estate.Host;
import io.trailbridge.replay.replicat.Abend;
import io.trailbridge.replay.replicat.SteppedReplicat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can happen to a mirror's journal. Each test starts with two commits in it, and a crash. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(120)
class DiskTest {
  @RegisterExtension final Estate estate = new Estate();
  private Host host;
  private Path journal;
  private int firstCommitEnd;

  @BeforeEach
  void crashWithTwoCommitsUnmerged() throws IOException {
    host = estate.host(Mode.MIRROR);
    journal = host.folder().resolve("journal-0000000000000000");
    SteppedReplicat replicat = host.start().deliver(THREE.transactions(1, 1));
    firstCommitEnd = (int) Files.size(journal);
    replicat.deliver(THREE.transactions(2, 2)).kill();
  }

  @Test
  void aTornTailIsDiscarded() throws IOException {
    Files.write(journal, Arrays.copyOf(Files.readAllBytes(journal), 40), APPEND);
    host.run(THREE.transactions(3, 3));
    estate.assertHolds(Mode.MIRROR, THREE);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aJournalCutShortNeedsItsEndRepeated(int bytesOfSecondCommit) throws IOException {
    Files.write(
        journal, Arrays.copyOf(Files.readAllBytes(journal), firstCommitEnd + bytesOfSecondCommit));
    assertGapUntilRepeated();
  }

  @Test
  void aDamagedEndIsRememberedEvenWithoutTheHeadFile() throws IOException {
    flipByte(journal, firstCommitEnd + 20);
    Files.delete(host.folder().resolve("head"));
    assertGapUntilRepeated();
  }

  @Test
  void damageStopsUntilATakeOver() throws IOException {
    flipByte(journal, firstCommitEnd + 20);
    assertDamaged("byte " + firstCommitEnd);
    assertThat(
            estate
                .bigQuery
                .rows("SELECT details FROM trailbridge.RBQ_state WHERE kind = 'lease'")
                .toString())
        .contains("[journal-damaged]");
    host.takeOver();
    assertGapUntilRepeated();
    assertThat(host.folder()).isDirectoryContaining("glob:**/abandoned-*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"journal-0000000000000000", "shape-1.json"})
  void aMissingFileIsDamage(String name) throws IOException {
    Files.delete(host.folder().resolve(name));
    assertDamaged("The trail still has its changes");
  }

  @Test
  void damagedHeldDdlIsNotPassedOver() throws IOException {
    host.start()
        .deliver(Trail.of("ALTER TABLE shop.cars DROP COLUMN b;").transactions(1, 1))
        .kill();
    flipByte(host.folder().resolve("held-ddl.json"), 20);
    assertDamaged("held-ddl.json");
  }

  @Test
  void aBackupFromAnEarlierRunIsStale() throws IOException {
    Host backup = estate.host(Mode.MIRROR);
    host.copyTo(backup);
    host.run(THREE.transactions(3, 3));
    assertStops(Kind.OTHER_DEPLOYMENT, backup::start).hasMessageContaining("stale");
  }

  @Test
  void aBackupFromEarlierInTheSameRunIsStale() throws IOException {
    Host backup = estate.host(Mode.MIRROR);
    SteppedReplicat replicat = host.start();
    host.copyTo(backup);
    replicat.deliver(THREE.transactions(3, 3)).stop();
    assertStops(Kind.JOURNAL_DAMAGED, backup::start).hasMessageContaining("stale");
  }

  @Test
  void aFullDiskStopsAndLosesNothing(@TempDir Path disk) throws Exception {
    assumeTrue(
        succeeds("mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", disk.toString()),
        "This user cannot mount a tmpfs");
    try {
      Host small = host.with("journalDirectory", disk.toString());
      host.copyTo(small);
      Trail trail = Trail.ofTransactions(60);
      SteppedReplicat replicat = small.start().deliver(trail.transactions(3, 3));
      Path filler = disk.resolve("filler");
      assertThatThrownBy(() -> Files.write(filler, new byte[256 << 10]))
          .isInstanceOf(IOException.class);

      int acknowledged = 3;
      while (replicat.status().contains("running")) {
        try {
          replicat.deliver(trail.transactions(acknowledged + 1, acknowledged + 1));
          assertThat(++acknowledged).isLessThan(60);
        } catch (Abend e) {
          assertThat(e).hasMessageContainingAll("[local-disk]", "No space left", "Free some space");
        }
      }
      replicat.abandon();
      assertStops(Kind.LOCAL_DISK, small::start);

      Files.delete(filler);
      small.run(trail.transactions(acknowledged + 1, 60));
      estate.assertHolds(Mode.MIRROR, trail);
    } finally {
      succeeds("umount", "--lazy", disk.toString());
    }
  }

  private void assertGapUntilRepeated() {
    assertStops(Kind.TRAIL_GAP, () -> host.run(THREE.transactions(3, 3)));
    host.run(List.of());
    assertStops(Kind.TRAIL_GAP, () -> host.run(THREE.transactions(3, 3)));
    host.run(THREE.transactions(1, 3));
    estate.assertHolds(Mode.MIRROR, THREE);
  }

  private void assertDamaged(String words) {
    for (int start = 0; start < 2; start++) {
      assertStops(Kind.JOURNAL_DAMAGED, host::start)
          .hasMessageContainingAll(words, "--take-over", "ALTER REPLICAT");
    }
  }

  private static void flipByte(Path file, int at) throws IOException {
    byte[] content = Files.readAllBytes(file);
    content[at] ^= 1;
    Files.write(file, content);
  }

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException _) {
      return false;
    }
  }
}
