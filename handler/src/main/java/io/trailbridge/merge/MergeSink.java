package io.trailbridge.merge;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Place;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.journal.Cursor;
import io.trailbridge.journal.Entry;
import io.trailbridge.journal.Journal;
import io.trailbridge.pipeline.Services;
import io.trailbridge.pipeline.Sink;
import io.trailbridge.schema.Rejects;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Claim;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import io.trailbridge.value.CivilTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps mirrors. A commit costs one sync of the journal, and the {@link Applier} takes it from
 * there. The journal has source transactions in order, each change at most once.
 */
public final class MergeSink implements Sink {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.merge");

  private final Services services;
  private final StateTable state;
  private final Journal journal;
  private final Backlog backlog;
  private final Merger merger;
  private final Applier applier;
  private final Histories histories;
  private final SchemaChanges schemaChanges;
  private @Nullable RowEncoder rejects;
  private Tail tail;
  private Tail committedTail;
  private final Place last;
  private Position committedLast;

  /**
   * The journal's last source transaction.
   *
   * @param open null once it has ended
   */
  private record Tail(long clock, Entry.@Nullable Transaction open) {}

  private MergeSink(
      Services services, Journal journal, Cursor applied, Consumer<RuntimeException> onFailure) {
    this.services = services;
    this.state = services.state();
    this.journal = journal;
    this.backlog = new Backlog(journal, applied, state.progress());
    this.merger = new Merger(services, journal);
    this.applier =
        new Applier(
            services.settings().merge(), Applier.SILENCE, merger::apply, applied, onFailure);
    this.histories = new Histories(services);
    this.schemaChanges = new SchemaChanges(services);
    this.tail = new Tail(backlog.clock, backlog.unfinished);
    this.committedTail = tail;
    this.committedLast = backlog.head.position();
    this.last = new Place(committedLast);
  }

  /** Opens the journal. The last argument hears of a fault in the background. */
  public static MergeSink open(
      Services services, Claim claim, Consumer<RuntimeException> onFailure) {
    Slot.Progress progress = services.state().progress();
    boolean sameJournal = progress.journal().equals(services.state().lease().identity());
    Cursor applied =
        sameJournal ? new Cursor(progress.frame(), progress.offset()) : new Cursor(0, 0);
    Journal journal = Journal.open(services.folder(), applied, claim::recovery);
    try {
      return new MergeSink(services, journal, applied, onFailure);
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  /** Merges what the last run left, so that this one may alter tables, and starts histories. */
  public void catchUp() {
    if (journal.wasCutShort()) {
      LOG.warn(
          "The journal's end is missing. Replicat must repeat the changes after {}", last.get());
    }
    merger.removeLeftovers();
    applier.start();
    applier.committed(backlog.wholeEnd, journal.end());
    settle();
    if (backlog() == 0) {
      journal.shapes().clear();
      backlog.shapes.clear();
    }
    if (!services.settings().pipeline().initialLoad()) {
      startHistories();
    }
    applier.replicatIsIdle();
  }

  @Override
  public Mark head() {
    return backlog.head;
  }

  @Override
  public Position watermark(TableRef table) {
    Position merged =
        state.get(Slot.TABLE, table).map(Slot.TableProgress::watermark).orElse(Position.START);
    return Position.max(merged, backlog.watermarks.getOrDefault(table, Position.START));
  }

  @Override
  public boolean mayHaveLostChanges() {
    return journal.wasCutShort();
  }

  @Override
  public Optional<Shape> shape(TableRef table) {
    return Optional.ofNullable(backlog.shapes.get(table)).or(() -> state.get(Slot.SHAPE, table));
  }

  @Override
  public Writer writer(RowEncoder encoder) {
    if (encoder.shape().keepsHistory() && !services.settings().pipeline().initialLoad()) {
      keepHistory(encoder.shape());
    }
    ChangeWriter changes = new ChangeWriter(encoder, journal.shapes().numberOf(encoder.shape()));
    return new Writer() {
      @Override
      public void write(Operation operation, Position position) {
        changes.write(operation, position, nextRecord(operation, position));
      }

      @Override
      public void reject(Operation operation, Position position, String reason) {
        if (rejects == null) {
          rejects = services.targets().rejects(state.rejectsTable());
        }
        changes.writeReject(
            Rejects.row(operation, reason), rejects, position, nextRecord(operation, position));
      }
    };
  }

  @Override
  public void begin() {
    applier.replicatIsBusy();
  }

  @Override
  public void endSourceTransaction(Position position) {
    // A replay passes the ends of earlier transactions on its way to an unfinished one.
    if (tail.open != null && !last.get().isAfter(position)) {
      journal.endSourceTransaction();
      tail = new Tail(tail.clock, null);
    }
  }

  @Override
  public boolean follows(TableRef table, String ddl) {
    return schemaChanges.concern(table, ddl);
  }

  @Override
  public boolean hasApplied(TableRef table, String ddl) {
    return schemaChanges.isRecorded(table, ddl);
  }

  @Override
  public void applyDdl(
      SourceName source, String ddl, Position watermark, Position next, Position alteredAt) {
    // Replayed DDL may come before an unfinished transaction, and so does not end it.
    if (next.isAfter(last.get())) {
      applier.mergeAllCommitted();
    } else {
      settle();
    }
    backlog.shapes.clear();
    raiseClock(tail.clock + 1);
    schemaChanges.apply(source, ddl, watermark, alteredAt, tail.clock);
  }

  @Override
  public long commit(Mark head) {
    journal.commit();
    committedTail = tail;
    committedLast = last.get();
    applier.committed(journal.wholeEnd(), journal.end());
    if (services.settings().merge().interval().isZero()) {
      settle();
    }
    if (applier.isJournalFull()) {
      services
          .google()
          .retry()
          .awaiting("merge: the journal is full, with " + backlog() + " bytes", applier::awaitRoom);
    }
    applier.replicatIsIdle();
    return journal.end().frame();
  }

  @Override
  public void rollback() {
    journal.rollback();
    tail = new Tail(Math.max(committedTail.clock, state.progress().clock()), committedTail.open);
    last.set(committedLast);
    applier.replicatIsIdle();
  }

  @Override
  public void settle() {
    applier.mergeWholeTransactions();
  }

  @Override
  public List<Update> finish(Mark head) {
    settle();
    startHistories();
    applier.close();
    if (backlog() > 0) {
      LOG.warn("A source transaction is unfinished. It stays in the journal until the next start");
    } else {
      // No copy of the data stays on this host.
      journal.startSegment();
      journal.deleteBefore(journal.end());
    }
    List<Update> rows = new ArrayList<>(merger.unrecordedCosts());
    Slot.Progress merged = state.progress();
    // Only Replicat's own mark knows which transactions have ended, and another host will need
    // that.
    if (head.position().inTrail() && head.position().equals(merged.head().position())) {
      rows.add(
          new Update()
              .put(
                  Slot.PROGRESS,
                  new Slot.Progress(
                      head, merged.journal(), merged.frame(), merged.offset(), merged.clock())));
    }
    return rows;
  }

  @Override
  public Mark completeUpTo() {
    return state.progress().head();
  }

  @Override
  public Map<TableRef, Slot.TableProgress> progress() {
    return merger.progress();
  }

  @Override
  public long backlog() {
    return applier.backlog();
  }

  @Override
  public void close() {
    try (journal) {
      applier.close();
    }
  }

  private Bytes nextRecord(Operation operation, Position position) {
    Entry.Transaction open = tail.open;
    if (open == null || !belongsTo(operation, open)) {
      if (open != null) {
        journal.endSourceTransaction();
      }
      // The rows of a load have the time of their reading, which changes may come before.
      long clock =
          Math.max(position.inTrail() ? CivilTime.micros(operation.time()) : 0, tail.clock + 1);
      Entry.Transaction begun =
          new Entry.Transaction(clock, operation.time(), operation.csn(), operation.xid());
      journal.beginSourceTransaction(begun);
      tail = new Tail(clock, begun);
    }
    last.set(position);
    return journal.nextRecord();
  }

  /** An end goes unseen when the transaction's last operation is on a table that is not mapped. */
  private static boolean belongsTo(Operation operation, Entry.Transaction transaction) {
    return Objects.equals(operation.xid(), transaction.xid())
        && Objects.equals(operation.csn(), transaction.csn());
  }

  private void startHistories() {
    state
        .all(Slot.SHAPE)
        .values()
        .forEach(shape -> histories.switchedOn(shape).ifPresent(this::keepHistory));
  }

  private void keepHistory(Shape shape) {
    raiseClock(histories.prepare(shape, this::settle));
  }

  private void raiseClock(long clock) {
    tail = new Tail(Math.max(tail.clock, clock), tail.open);
  }
}
