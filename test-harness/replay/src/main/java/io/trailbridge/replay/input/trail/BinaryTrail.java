package io.trailbridge.replay.input.trail;

import com.google.errorprone.annotations.MustBeClosed;
import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.Inputs;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.defgen.Definitions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of one trail. Opening it finds the span of whole transactions, and only that span is
 * ever read, so a trail that grows meanwhile gives the same events each time.
 */
public final class BinaryTrail implements Input {
  private final List<TrailFile> files;
  private final Definitions definitions;
  private final WholeTransactions span;

  public BinaryTrail(List<InputFile> sources, Inputs.Options options) {
    this.files = inSequence(sources, options.notices());
    this.definitions = options.definitions();
    this.span = WholeTransactions.find(files, options.notices());
  }

  public static boolean startsLikeOne(InputFile file) {
    return TrailFile.hasSignature(file);
  }

  private static List<TrailFile> inSequence(List<InputFile> sources, Consumer<String> notices) {
    List<TrailFile> files = new ArrayList<>();
    for (InputFile source : sources) {
      Optional<TrailFile> file = TrailFile.read(source);
      if (file.isPresent()) {
        files.add(file.get());
      } else if (source.equals(sources.getLast()) && !files.isEmpty()) {
        notices.accept(source.name() + ": left out, because its header is still being written");
      } else {
        throw new InputException(source.name() + ", offset 0", "the file ends inside its header");
      }
    }
    files.sort(Comparator.comparingLong(TrailFile::seqno));
    for (int i = 1; i < files.size(); i++) {
      TrailFile previous = files.get(i - 1);
      if (files.get(i).seqno() != previous.seqno() + 1) {
        throw new InputException(
            files.get(i).source().name(),
            "is file %d of its trail, but follows %s, which is file %d; give each file once, with none missing"
                .formatted(files.get(i).seqno(), previous.source().name(), previous.seqno()));
      }
    }
    return files;
  }

  @Override
  @MustBeClosed
  public Stream<TrailEvent> events() {
    ChangeDecoder decoder = new ChangeDecoder();
    Map<TableLayout, TableLayout> known = new HashMap<>();
    return Cursor.stream(
        Cursor.concat(
            files, file -> new Changes(file, new TrailTables(file, definitions, known), decoder)));
  }

  /** The changes of one file that lie within the span. */
  private final class Changes implements Cursor<TrailEvent> {
    private final TrailRecords records;
    private final TrailTables tables;
    private final ChangeDecoder decoder;

    Changes(TrailFile file, TrailTables tables, ChangeDecoder decoder) {
      this.records = new TrailRecords(file, _ -> {});
      this.tables = tables;
      this.decoder = decoder;
    }

    @Override
    public @Nullable TrailEvent next() {
      for (TrailRecord record = records.next();
          record != null && !span.endsBefore(record.position());
          record = records.next()) {
        try {
          if (record.type() == TrailRecord.METADATA) {
            tables.define(record);
          } else if (record.isChange() && !span.startsAfter(record.position())) {
            TrailEvent change = decoder.decode(record, tables.of(record));
            if (change != null) {
              return change;
            }
          }
        } catch (Malformed e) {
          throw record.refusal(e);
        }
      }
      return null;
    }

    @Override
    public void close() {
      records.close();
    }
  }
}
