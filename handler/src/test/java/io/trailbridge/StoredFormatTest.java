package io.trailbridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.change.Json;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.PipelineSettings;
import io.trailbridge.config.PropertiesText;
import io.trailbridge.journal.Cursor;
import io.trailbridge.journal.Entry;
import io.trailbridge.journal.Journal;
import io.trailbridge.journal.JournalReader;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Head;
import io.trailbridge.state.Lease;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What format 1 stored must open in every later release. Add to these samples; never change one.
 */
class StoredFormatTest {
  private static final String POSITION = "0002-00000000070000001956-0004";
  private static final Position PARSED = new Position(2, 7, 1956, 4);
  private static final Instant TIME = Instant.parse("2026-01-02T03:04:05.000006Z");

  /** One commit of one source transaction, which updates a row of two columns. */
  private static final String JOURNAL =
      "90c5c3ae0000002701420bc6e6b3b2efeb9103013901785503070000000c00a407000010008200082a830002082b0145";

  /** Its last two bytes are left from a longer one. */
  private static final String HEAD =
      "4eb68b3d00000036ac021e303030322d30303030303030303037303030303030313935362d30303034a5ebdcca06f02e013901780179017a";

  @Test
  void stateRowsOpen() {
    assertThat(
            read(
                Slot.LEASE,
                """
                {"format":1,"auditLogMode":true,"identity":"a","run":"b","clean":false,"mustOverlap":true,"lastError":"c"}\
                """))
        .isEqualTo(new Lease(1, true, "a", "b", false, true, "c"));
    assertThat(
            read(
                Slot.PROGRESS,
                """
                {"head":{"position":"%s","time":"%s","csn":"9","finished":["x"]},"journal":"a","frame":3,"offset":4,"clock":5}\
                """
                    .formatted(POSITION, TIME)))
        .isEqualTo(new Slot.Progress(new Mark(PARSED, TIME, "9", List.of("x")), "a", 3, 4, 5));
    assertThat(read(Slot.STREAM, "{\"name\":\"s\",\"tag\":8,\"created\":\"" + TIME + "\"}"))
        .isEqualTo(new Slot.OpenStream("s", 8, TIME));
    assertThat(read(Slot.DDL, "{\"after\":\"" + POSITION + "\",\"ids\":[\"0a\"],\"dropped\":true}"))
        .isEqualTo(new Slot.AppliedDdl(PARSED, List.of("0a"), true));

    Slot.TableProgress table =
        read(
            Slot.TABLE,
            """
            {"watermark":"%s","time":"%s","counts":{"INSERTS":1,"UPDATES":2,"DELETES":3,"TRUNCATES":4,
            "REJECTS":5,"ALTERED_VALUES":6,"BYTES_BILLED":7}}\
            """
                .formatted(POSITION, TIME));
    assertThat(table.watermark()).isEqualTo(PARSED);
    assertThat(table.counts().asMap().values()).startsWith(1L, 2L, 3L, 4L, 5L, 6L, 7L);
  }

  @Test
  void shapesOpen() {
    Shape shape =
        read(
            Slot.SHAPE,
            """
            {"table":"p.d.T","source":{"catalog":"","schema":"S","table":"T"},"keyless":false,"own":{"DELETED":"_deleted"},
            "columns":[{"name":"ID_","type":"NUMERIC","origin":"ID$","family":"DECIMAL","declared":"INT64","key":true}]}\
            """);

    assertThat(shape.table()).isEqualTo(new TableRef("p", "d", "T"));
    assertThat(shape.nameOf(OwnColumn.DELETED)).isEqualTo("_deleted");
    assertThat(shape.columns())
        .containsExactly(
            new Shape.Column(
                "ID_",
                ColumnType.NUMERIC,
                "ID$",
                SourceColumn.Type.DECIMAL,
                ColumnType.INT64,
                true));
  }

  @Test
  void headOpens(@TempDir Path directory) throws IOException {
    Head head = new Head(new Mark(PARSED, TIME, "9", List.of("x", "y")), 300);
    try (PipelineFolder folder =
        PipelineFolder.lock(PropertiesText.read("@journalDirectory=" + directory).pipeline())) {
      Files.write(folder.path().resolve("head"), HexFormat.of().parseHex(HEAD));
      assertThat(folder.readHead()).contains(head);
    }
  }

  @Test
  void journalOpens(@TempDir Path directory) throws IOException {
    PipelineSettings pipeline = PropertiesText.read("@journalDirectory=" + directory).pipeline();
    Cursor start = new Cursor(0, 0);
    try (PipelineFolder folder = PipelineFolder.lock(pipeline)) {
      Files.write(
          folder.path().resolve("journal-0000000000000000"), HexFormat.of().parseHex(JOURNAL));
      try (Journal journal = Journal.open(folder, start, () -> "");
          JournalReader reader = journal.read(start, journal.end())) {
        Entry entry = reader.entry();
        assertThat(reader.next()).isTrue();
        assertThat(entry.transaction()).isEqualTo(new Entry.Transaction(11, TIME, "9", "x"));

        assertThat(reader.next()).isTrue();
        assertThat(entry.kind()).isEqualTo(Operation.Kind.UPDATE);
        assertThat(entry.shape()).isEqualTo(3);
        assertThat(entry.position()).isEqualTo(PARSED);
        assertThat(Arrays.copyOfRange(reader.array(), entry.keyStart(), entry.keyEnd()))
            .containsExactly(8, 42);
        assertThat(Arrays.copyOfRange(reader.array(), entry.imageStart(), entry.imageEnd()))
            .containsExactly(2, 8, 43);
        assertThat(entry.altered()).isEqualTo(1);

        assertThat(reader.next()).isTrue();
        assertThat(entry.letter()).isEqualTo(Entry.END);
        assertThat(reader.next()).isFalse();
      }
    }
  }

  private static <T> T read(Slot<T> slot, String json) {
    return Json.read(json, slot.type());
  }
}
