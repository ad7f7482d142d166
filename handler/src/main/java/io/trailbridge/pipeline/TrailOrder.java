package io.trailbridge.pipeline;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Place;
import io.trailbridge.change.Position;
import io.trailbridge.config.PipelineSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives each operation its position, and checks that positions and commit numbers agree. That tells
 * a replay, which is harmless, from another trail or a rewound Extract, which are not.
 */
final class TrailOrder {
  /** Commit times of one transaction can differ a little between readings. */
  private static final Duration CLEARLY_LATER = Duration.ofMinutes(1);

  private static final int MAX_FINISHED = 64;

  private final PipelineSettings pipeline;
  private Mark committed;
  private Position committedLast = Position.START;

  // The head: the furthest operation seen, in this run or an earlier one.
  private final Place head = new Place(Position.START);
  private Instant time;
  private @Nullable String csn;
  private final List<String> finished = new ArrayList<>();

  /** The last operation of this run, which is behind the head during a replay. */
  private final Place last = new Place(Position.START);

  TrailOrder(Mark start, PipelineSettings pipeline) {
    if (start.position().epoch() > pipeline.trailEpoch() && !pipeline.initialLoad()) {
      throw new Fault(
          Fault.Kind.TRAIL_RECREATED,
          "%strailEpoch is %s, but this pipeline has run with %s, so every change would look old. Set it back."
              .formatted(pipeline.keyPrefix(), pipeline.trailEpoch(), start.position().epoch()));
    }
    this.pipeline = pipeline;
    this.committed = start;
    head.set(start.position());
    this.time = start.time();
    rollback();
  }

  Position next(Operation operation) {
    long seqno = operation.seqno();
    long rba = operation.rba();
    Position previous = last.get();
    // Each operation leaves room for a second row.
    int sub =
        previous.inTrail() && previous.rba() == rba && previous.seqno() == seqno
            ? previous.sub() + 2
            : 0;
    if ((seqno | rba) < 0
        || Math.max(seqno, rba) > Position.MAX_NUMBER
        || sub >= Position.MAX_SUB) {
      throw new Fault(
          Fault.Kind.INITIAL_LOAD,
          "The operations on %s have no positions of their own, as in an initial load. Set %sinitialLoad=true for that."
              .formatted(operation.table().name(), pipeline.keyPrefix()));
    }
    Position position = new Position(pipeline.trailEpoch(), seqno, rba, sub);
    last.set(position);
    if (position.isAfter(head.get())) {
      advance(operation, position);
    } else if (pipeline.checkCommitOrder() && isLaterThanHead(operation)) {
      throw new Fault(
          Fault.Kind.TRAIL_RECREATED,
          ("The change to %s at %s was committed after the one at %s, which this pipeline already"
               + " has. The trail must have been re-created. Set %strailEpoch=%s and start Replicat"
               + " again.")
              .formatted(
                  operation.table().name(),
                  position,
                  head.get(),
                  pipeline.keyPrefix(),
                  position.epoch() + 1));
    }
    return position;
  }

  /** Empty until this run has seen an operation. */
  Optional<Position> last() {
    return Optional.of(last.get()).filter(Position::inTrail);
  }

  Mark commit() {
    committedLast = last.get();
    committed = new Mark(head.get(), time, csn, List.copyOf(finished));
    return committed;
  }

  void rollback() {
    last.set(committedLast);
    head.set(committed.position());
    time = committed.time();
    csn = committed.csn();
    finished.clear();
    finished.addAll(committed.finished());
  }

  private void advance(Operation operation, Position position) {
    String newCsn = operation.csn();
    String xid = operation.xid();
    if (newCsn != null) {
      int order = csn == null ? 1 : Mark.compareCsn(newCsn, csn);
      if (pipeline.checkCommitOrder()
          && (order < 0 || (order == 0 && !finished.isEmpty() && finished.contains(xid)))) {
        throw new Fault(
            Fault.Kind.EXTRACT_REWOUND,
            ("The change to %s at %s has CSN %s, but this pipeline already has everything up to CSN"
                    + " %4$s. Extract must have been rewound. Skip what it repeats with:\n"
                    + "  START REPLICAT %5$s, AFTERCSN %4$s")
                .formatted(operation.table().name(), position, newCsn, csn, pipeline.replicat()));
      }
      if (order != 0) {
        csn = newCsn;
        finished.clear();
      }
      if (operation.last() && xid != null && finished.size() < MAX_FINISHED) {
        finished.add(xid);
      }
    }
    head.set(position);
    if (operation.time().isAfter(time)) {
      time = operation.time();
    }
  }

  private boolean isLaterThanHead(Operation operation) {
    String newCsn = operation.csn();
    return (newCsn != null && csn != null)
        ? Mark.compareCsn(newCsn, csn) > 0
        : operation.time().isAfter(time.plus(CLEARLY_LATER));
  }
}
