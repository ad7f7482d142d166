package io.trailbridge.replay.input.trail;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TrailPosition;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The span of a trail from the first record that begins a transaction to the last that ends one.
 * While it is being found, {@code open} is the first record of the transaction in progress.
 */
final class WholeTransactions {
  private final Consumer<String> notices;
  private @Nullable TrailPosition first;
  private TrailPosition last = TrailPosition.UNSET;
  private @Nullable TrailRecord open;
  private @Nullable String cutShortAt;
  private long leading;

  private WholeTransactions(Consumer<String> notices) {
    this.notices = notices;
  }

  /** Walks every record, which also checks the framing and the order of transaction marks. */
  static WholeTransactions find(List<TrailFile> files, Consumer<String> notices) {
    WholeTransactions span = new WholeTransactions(notices);
    files.forEach(span::scan);
    span.report(files.getFirst());
    return span;
  }

  boolean startsAfter(TrailPosition position) {
    return first == null || first.compareTo(position) > 0;
  }

  boolean endsBefore(TrailPosition position) {
    return last.compareTo(position) < 0;
  }

  private void scan(TrailFile file) {
    if (cutShortAt != null) {
      throw new InputException(
          cutShortAt, "the file ends inside a record, yet the trail goes on; copy the file again");
    }
    try (TrailRecords records = new TrailRecords(file, rba -> cutShortAt = file.place(rba))) {
      for (TrailRecord record = records.next(); record != null; record = records.next()) {
        try {
          if (record.isChange()) {
            follow(record);
          }
        } catch (Malformed e) {
          throw record.refusal(e);
        }
      }
    }
  }

  private void follow(TrailRecord change) {
    ChangeDecoder.kind(change);
    if (change.beginsTransaction()) {
      if (open != null) {
        throw new Malformed(
            "a transaction begins before the one at offset " + open.rba() + " ends");
      }
      open = change;
      first = requireNonNullElse(first, change.position());
    } else if (open == null) {
      if (first != null || change.file().seqno() == 0) {
        throw new Malformed("the record continues a transaction that never began");
      }
      leading++;
      return;
    }
    if (change.endsTransaction()) {
      open = null;
      last = change.position();
    }
  }

  private void report(TrailFile firstFile) {
    if (leading > 0) {
      notices.accept(
          "%s: left out the first %d records, which end a transaction of an earlier file"
              .formatted(firstFile.source().name(), leading));
    }
    String unfinished = open != null ? open.file().place(open.rba()) : cutShortAt;
    if (unfinished != null) {
      notices.accept(
          unfinished
              + ": the trail is cut short or still being written, so it is read up to its last"
              + " whole transaction");
    }
  }
}
