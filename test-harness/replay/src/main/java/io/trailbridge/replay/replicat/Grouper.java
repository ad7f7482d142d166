package io.trailbridge.replay.replicat;

import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.input.TrailEvent.Ddl;
import io.trailbridge.replay.input.TrailEvent.Rollback;
import io.trailbridge.replay.input.TrailEvent.RowChange;
import io.trailbridge.replay.input.TrailPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Cuts a trail into target transactions, and moves the checkpoint.
 *
 * <p>The open group is {@code whole} operations of finished source transactions, then any of an
 * unfinished one. A group commits as soon as {@code whole} reaches the group size, so {@code held},
 * which is bounded, always has those operations to deliver again after a rollback.
 */
final class Grouper {
  private record Numbered(RowChange change, int number) {}

  private final Adapter adapter;
  private final Delivery delivery;
  private final Observer observer;
  private final Random random;
  private final List<Numbered> held = new ArrayList<>();
  private final List<Numbered> awaitingEnd = new ArrayList<>();
  private TrailPosition newest = TrailPosition.UNSET;
  private long size;
  private long whole;
  private int inSourceTransaction;
  private long events;
  private Checkpoint boundary;

  Grouper(Adapter adapter, Delivery delivery, Observer observer, Checkpoint from) {
    this.adapter = adapter;
    this.delivery = delivery;
    this.observer = observer;
    this.random = new Random(delivery.seed());
    this.events = from.events();
    this.boundary = from;
  }

  void accept(TrailEvent event) {
    events++;
    switch (event) {
      case RowChange change -> accept(new Numbered(change, ++inSourceTransaction));
      case Rollback _ -> voidUnfinished();
      case Ddl ddl -> {
        finish();
        adapter.define(ddl);
      }
    }
  }

  /** Commits the finished source transactions, as when the trail runs dry. */
  Checkpoint finish() {
    voidUnfinished();
    commit();
    return boundary;
  }

  private void accept(Numbered operation) {
    boolean last = operation.change().last();
    if (delivery.maxTransOps() == Delivery.NEVER_SPLIT) {
      add(operation);
    } else {
      // A committed piece cannot be withdrawn, so only a transaction known to commit is split.
      awaitingEnd.add(operation);
      if (last) {
        addInPieces();
      }
    }
    if (last) {
      boundary =
          new Checkpoint(
              events, boundary.operations() + inSourceTransaction, boundary.transactions() + 1);
      inSourceTransaction = 0;
      whole = size;
      if (whole >= delivery.groupOps()) {
        commit();
      }
    }
  }

  private void addInPieces() {
    for (Numbered operation : awaitingEnd) {
      add(operation);
      if (operation.number() % delivery.maxTransOps() == 0 && !operation.change().last()) {
        commit();
      }
    }
    awaitingEnd.clear();
  }

  private void add(Numbered operation) {
    adapter.add(operation.change(), operation.number());
    newest = operation.change().position();
    if (size++ < delivery.groupOps() + 100L) {
      held.add(operation);
    }
  }

  private void voidUnfinished() {
    awaitingEnd.forEach(this::add);
    awaitingEnd.clear();
    inSourceTransaction = 0;
    if (size > whole) {
      rollBackAndRepeat(whole);
    }
  }

  private void rollBackAndRepeat(long count) {
    List<Numbered> again = List.copyOf(held.subList(0, (int) count));
    adapter.rollBack();
    held.clear();
    size = 0;
    again.forEach(this::add);
  }

  private void commit() {
    if (size == 0) {
      return;
    }
    if (delivery.has(Delivery.Quirk.ROLL_BACK_AND_REPEAT)
        && size == held.size()
        && random.nextInt(3) == 0) {
      rollBackAndRepeat(size);
    }
    observer.committing(newest);
    adapter.commit();
    held.clear();
    size = 0;
    whole = 0;
    observer.before("checkpoint");
    observer.checkpointed(boundary);
  }
}
