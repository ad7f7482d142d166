package io.trailbridge.pipeline;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.state.Claim;
import io.trailbridge.state.Head;
import io.trailbridge.state.Lease;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import io.trailbridge.table.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes Replicat's callbacks, and passes each change to the sink exactly once. It owns one rule: an
 * operation at or below its table's watermark is a replay, and is dropped.
 */
public final class Pipeline {
  private final Settings settings;
  private final StateTable state;
  private final PipelineFolder folder;
  private final Claim claim;
  private final Targets targets;
  private final Sink sink;
  private final TrailOrder order;
  private final HeldDdl heldDdl;
  private final Map<SourceName, Route> routes = new HashMap<>();
  private final Map<TableRef, Route> byTarget = new HashMap<>();
  private final List<Route> inTransaction = new ArrayList<>();
  private @Nullable Route lastRoute;
  private boolean begun;
  private boolean open;
  private boolean lastWasRollback;

  /** The furthest operation of this run that was rolled back. */
  private Position rolledBack = Position.START;

  public Pipeline(
      Settings settings,
      StateTable state,
      PipelineFolder folder,
      Claim claim,
      Targets targets,
      Sink sink) {
    this.settings = settings;
    this.state = state;
    this.folder = folder;
    this.claim = claim;
    this.targets = targets;
    this.sink = sink;
    Mark head = folder.readHead().map(Head::mark).orElse(Mark.START);
    this.order = new TrailOrder(Mark.max(head, sink.head()), settings.pipeline());
    this.heldDdl = new HeldDdl(folder, claim::recovery);
    if (settings.pipeline().initialLoad() && sink.mayHaveLostChanges()) {
      throw new Fault(
          Fault.Kind.JOURNAL_DAMAGED,
          "The journal in %s has lost its end, so the load must run again from its first row. %s"
              .formatted(folder.path(), claim.recovery()));
    }
  }

  public void add(Operation operation) {
    openTransaction();
    Route route = route(operation.table().name());
    if (route.join()) {
      inTransaction.add(route);
    }
    if (settings.pipeline().initialLoad()) {
      route.add(operation, route.nextLoaded(operation));
      return;
    }
    Position position = order.next(operation);
    if (!begun) {
      begin(position);
    }
    if (!heldDdl.isEmpty()) {
      heldDdl.release(
          position, held -> applyDdl(held, position, table -> table.isInLoad(operation)));
    }
    route.add(operation, position);
    if (operation.last()) {
      sink.endSourceTransaction(position);
    }
  }

  /** DDL ends the source transactions before it, so they are committed first. */
  public void ddl(SourceName table, String text) {
    if (settings.pipeline().initialLoad()
        || (heldDdl.isEmpty() && !sink.follows(targets.nameOf(table), text))) {
      return;
    }
    Optional<Position> after = order.last();
    if (after.isPresent()) {
      openTransaction();
      sink.endSourceTransaction(after.get());
    }
    commit();
    HeldDdl.Statement statement =
        new HeldDdl.Statement(
            table, text, after.map(last -> Position.max(last, rolledBack)).orElse(null));
    if (after.isPresent() && heldDdl.isEmpty() && route(table).watermark().inTrail()) {
      applyDdl(statement, after.get().next(), route -> false);
    } else {
      heldDdl.add(statement);
    }
  }

  public void commit() {
    lastWasRollback = false;
    if (!open) {
      return;
    }
    if (settings.pipeline().initialLoad()) {
      sink.endSourceTransaction(Position.END);
    }
    Mark head = order.commit();
    long journalEnd = sink.commit(head);
    inTransaction.forEach(Route::commit);
    inTransaction.clear();
    open = false;
    folder.writeHead(new Head(head, journalEnd));
  }

  public void rollback() {
    lastWasRollback = true;
    rolledBack = Position.max(rolledBack, order.last().orElse(Position.START));
    sink.rollback();
    order.rollback();
    inTransaction.forEach(Route::rollback);
    inTransaction.clear();
    open = false;
  }

  /** Puts everything that is committed in its table, and records that the stop was clean. */
  public void finish() {
    boolean interrupted = lastWasRollback || open;
    rollback();
    if (!heldDdl.isEmpty() && !interrupted && !heldDdl.anyMatch(this::mayBeOld)) {
      heldDdl.release(
          Position.END,
          held ->
              applyDdl(
                  held, held.after() == null ? Position.END : held.after().next(), route -> false));
    }
    List<Update> rows = new ArrayList<>(sink.finish(order.commit()));
    if (sink.backlog() == 0 && (begun || !sink.mayHaveLostChanges())) {
      rows.add(new Update().put(Slot.LEASE, state.lease().stoppedCleanly()));
    }
    state.commitInParts(rows);
    if (!interrupted) {
      routes.values().forEach(Route::finishLoad);
    }
  }

  private void openTransaction() {
    if (!open) {
      open = true;
      sink.begin();
    }
  }

  /**
   * Whether DDL with no operation around it could be older than its table's last change. It then
   * stays held, since to apply it again could empty the table. After a crash, Replicat repeats only
   * the last DDL; after a stop, it may have been rewound.
   */
  private boolean mayBeOld(HeldDdl.Statement held) {
    TableRef table = targets.nameOf(held.table());
    boolean mayBeRewound =
        claim.followsCleanStop() || state.lease().mustOverlap() || sink.mayHaveLostChanges();
    return held.after() == null
        && sink.watermark(table).inTrail()
        && (mayBeRewound || sink.backlog() > 0 || sink.hasApplied(table, held.text()));
  }

  private Route route(SourceName source) {
    Route route = lastRoute;
    if (route == null || !route.source().equals(source)) {
      route = routes.computeIfAbsent(source, this::newRoute);
      lastRoute = route;
    }
    return route;
  }

  private Route newRoute(SourceName source) {
    Route route = new Route(source, settings, targets, sink, state);
    route.requireSameSource(byTarget.computeIfAbsent(route.table(), table -> route).source());
    return route;
  }

  /** Checks that nothing lies between what the sink has and the run's first operation. */
  private void begin(Position first) {
    Optional<Position> known =
        Optional.of(sink.head().position()).filter(Position::inTrail).or(state::resumePosition);
    boolean mustOverlap = state.lease().mustOverlap();
    if ((mustOverlap || sink.mayHaveLostChanges()) && known.filter(first::isAfter).isPresent()) {
      throw new Fault(
          Fault.Kind.TRAIL_GAP,
          "Replicat starts at %s, but changes after %s may have been lost with a journal. Have them sent again with:\n  %s"
              .formatted(first, known.get(), claim.rewind()));
    }
    if (mustOverlap) {
      state.commitLease(Lease::overlapped);
    }
    if (known.isEmpty()) {
      state.commit(new Update().put(Slot.ORIGIN, first));
    }
    begun = true;
  }

  /**
   * Applies DDL that came before a position, unless its table has a later change or a later load.
   */
  private void applyDdl(HeldDdl.Statement statement, Position next, Predicate<Route> loadedLater) {
    if (!sink.follows(targets.nameOf(statement.table()), statement.text())) {
      return;
    }
    Route route = route(statement.table());
    if (next.isAfter(route.watermark()) && !loadedLater.test(route)) {
      Position alteredAt =
          Position.max(rolledBack.next(), next.equals(Position.END) ? Position.START : next);
      sink.applyDdl(statement.table(), statement.text(), route.watermark(), next, alteredAt);
      route.unbind();
    }
  }
}
