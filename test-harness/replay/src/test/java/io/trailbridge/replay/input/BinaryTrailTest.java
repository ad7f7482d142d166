package io.trailbridge.replay.input;

import static io.trailbridge.replay.input.TrailBuilder.BEGIN;
import static io.trailbridge.replay.input.TrailBuilder.CAR;
import static io.trailbridge.replay.input.TrailBuilder.END;
import static io.trailbridge.replay.input.TrailBuilder.MIDDLE;
import static io.trailbridge.replay.input.TrailBuilder.WHOLE;
import static io.trailbridge.replay.input.TrailBuilder.integer;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.defgen.Definitions;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BinaryTrailTest {
  @TempDir Path folder;
  private final List<String> notices = new ArrayList<>();

  static Stream<ByteOrder> orders() {
    return Stream.of(BIG_ENDIAN, LITTLE_ENDIAN);
  }

  @ParameterizedTest
  @MethodSource("orders")
  void readsEveryKindOfRecord(ByteOrder order) {
    Input trail = open(Events.write(folder.resolve("copy.bin"), TrailBuilder.everyKind(order)));

    assertThat(Events.spelt(trail))
        .containsExactly(
            "I SHOP.CAR 1,Škoda 日本,-19.99,2026-01-31:13:05:00",
            "I SHOP.VAN 2,,NULL,NULL;",
            "U SHOP.CAR > 1,_,0.05,_;",
            "U SHOP.CAR 1,Škoda 日本,-19.99,2026-01-31:13:05:00 > 1,NULL,_,_;",
            "U SHOP.CAR 1,_,_,_ > 3,_,_,_;",
            "U SHOP.CAR 1,_,_,_ > 4,_,_,_;",
            "U SHOP.CAR 4,old,_,_ > 4,new,_,_;",
            "D SHOP.CAR 1,_,_,_",
            "T SHOP.VAN;");
    RowChange second = Events.changes(trail).get(1);
    assertThat(second.commit())
        .isEqualTo(new TrailEvent.Commit(Instant.parse("2026-01-01T00:00:00Z"), "1", null));
    assertThat(second.table().columns()).isEqualTo(CAR);
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("orders")
  void aFileCutAnywhereEndsAtAWholeTransaction(ByteOrder order) {
    byte[] whole = TrailBuilder.everyKind(order);
    List<String> all = Events.spelt(open(Events.write(folder.resolve("tr000000000"), whole)));
    for (int length = new TrailBuilder(order, 0).bytes().length; length < whole.length; length++) {
      List<String> read =
          Events.spelt(
              open(Events.write(folder.resolve("tr000000000"), Arrays.copyOf(whole, length))));

      assertThat(read).isEqualTo(all.subList(0, read.size()));
      assertThat(read.isEmpty() || read.getLast().endsWith(";")).isTrue();
    }
    assertThat(notices.getLast()).contains("tr000000000, offset", "still being written");
  }

  @Test
  void aTransactionSpansTheFilesOfAFolder() throws IOException {
    file(7, END, WHOLE, BEGIN);
    Path last = file(8, MIDDLE, END);
    Events.write(folder.resolve("tr000000008.gz"), Events.gzip(Files.readAllBytes(last)));
    Files.delete(last);
    Events.write(folder.resolve("tr000000009"), "");
    Events.write(folder.resolve("README.txt"), "copied on Monday");

    List<RowChange> changes = Events.changes(open(folder));

    assertThat(changes).extracting(RowChange::last).containsExactly(true, false, false, true);
    assertThat(changes)
        .extracting(change -> change.position().seqno())
        .containsExactly(7L, 7L, 8L, 8L);
    assertThat(changes.getLast().table()).isSameAs(changes.getFirst().table());
    assertThat(notices)
        .hasSize(2)
        .anyMatch(notice -> notice.contains("left out the first 1 records"));
  }

  @Test
  void aGrowingFileGivesTheSameEventsEachTime() {
    Input trail = open(file(0, WHOLE, BEGIN));
    file(0, WHOLE, BEGIN, END);

    assertThat(Events.of(trail)).hasSize(1);
  }

  @Test
  void filesAreOrderedByTheirHeadersAndNoneMayBeMissing() {
    assertThat(Events.changes(open(file(2, WHOLE), file(1, WHOLE))))
        .extracting(change -> change.position().seqno())
        .containsExactly(1L, 2L);
    assertThatThrownBy(() -> open(file(1, WHOLE), file(3, WHOLE)))
        .hasMessageContainingAll("tr000000003", "none missing");
  }

  @Test
  void aFolderOfTwoTrailsIsRefused() throws IOException {
    Files.copy(file(0, WHOLE), folder.resolve("aa000000000"));
    assertThatThrownBy(() -> open(folder)).hasMessageContaining("the trails aa, tr");
  }

  @Test
  void transactionMarksMustPairUp() {
    assertThatThrownBy(() -> open(file(0, BEGIN, BEGIN, END)))
        .hasMessageContaining("begins before");
    assertThatThrownBy(() -> open(file(0, MIDDLE, END))).hasMessageContaining("never began");
  }

  @Test
  void aDamagedLengthIsNotTakenForAnUnfinishedFile() throws IOException {
    int rba = (int) Files.size(file(0, WHOLE));
    byte[] bytes = Files.readAllBytes(file(0, WHOLE, WHOLE, WHOLE));
    bytes[rba + 2] = 0x40;

    assertThatThrownBy(() -> open(Events.write(folder.resolve("tr000000000"), bytes)))
        .hasMessageContainingAll("offset " + rba, "ends before its length");
  }

  @ParameterizedTest
  @CsvSource({"5, encrypted", "116, large objects", "160, DDL", "77, type 77"})
  void whatIsNotUnderstoodIsRefusedAtItsOffset(int type, String cause) {
    TrailBuilder trail = new TrailBuilder(BIG_ENDIAN, 0).table("SHOP.CAR", CAR);
    int rba = trail.bytes().length;
    Path file =
        Events.write(
            folder.resolve("tr000000000"),
            trail.change(type, WHOLE, 1, "Zq8#kk2p".getBytes(UTF_8)).bytes());

    assertThatThrownBy(() -> Events.of(open(file)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("tr000000000, offset " + rba, cause);
  }

  @Test
  void textInAnUnknownCharacterSetIsNotGuessed() {
    TrailBuilder trail = new TrailBuilder(BIG_ENDIAN, 0).database(12).table("SHOP.CAR", CAR);
    Path file =
        Events.write(
            folder.resolve("tr000000000"),
            trail.change(5, WHOLE, 1, trail.image(integer(1), trail.text("é"))).bytes());

    assertThatThrownBy(() -> Events.of(open(file)))
        .hasMessageContainingAll("SHOP.CAR.MODEL", "character set is not known");
  }

  @Test
  void aTrailWithoutMetadataNeedsDefinitions() {
    TrailBuilder trail = new TrailBuilder(BIG_ENDIAN, 0);
    Path file =
        Events.write(
            folder.resolve("tr000000"),
            trail.change(5, WHOLE, "SHOP.CAR", trail.image(integer(1))).bytes());
    Definitions definitions =
        new Definitions(List.of(TableDefinition.of(new QualifiedName("", "SHOP", "CAR"), CAR)));

    assertThat(
            Events.spelt(Inputs.open(List.of(file), new Inputs.Options(definitions, notices::add))))
        .containsExactly("I SHOP.CAR 1,_,_,_;");
    assertThatThrownBy(() -> Events.of(open(file))).hasMessageContainingAll("SHOP.CAR", "--defs");
  }

  private Path file(int seqno, int... marks) {
    TrailBuilder trail = new TrailBuilder(BIG_ENDIAN, seqno).table("SHOP.CAR", CAR);
    IntStream.of(marks).forEach(mark -> trail.change(5, mark, 1, trail.image(integer(1))));
    return Events.write(folder.resolve("tr%09d".formatted(seqno)), trail.bytes());
  }

  private Input open(Path... files) {
    return Inputs.open(List.of(files), new Inputs.Options(Definitions.NONE, notices::add));
  }
}
