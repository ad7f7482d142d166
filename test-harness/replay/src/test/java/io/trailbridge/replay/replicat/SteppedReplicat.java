package io.trailbridge.replay.replicat;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Failure;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.state.PipelineFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import oracle.goldengate.datasource.AbstractHandler;

/** A Replicat that a test moves by hand, so that other things can happen between its callbacks. */
public final class SteppedReplicat {
  private final LocalBigQuery bigQuery;
  private final Path folder;
  private final AbstractHandler handler;
  private final Adapter adapter;
  private int inSourceTransaction;
  private boolean destroyed;

  /** Starts the handler, or throws its {@link Abend}. */
  public SteppedReplicat(HandlerProperties properties, LocalBigQuery bigQuery) {
    this.bigQuery = bigQuery;
    this.folder = PipelineFolder.pathOf(properties.settings().pipeline());
    this.handler = HandlerLoader.load(properties, new Random(0));
    this.adapter = new Adapter(handler, Delivery.groupsOf(1), Observer.NONE);
    try {
      adapter.init(properties.toProperties());
    } catch (Abend refusal) {
      abandon();
      throw refusal;
    }
  }

  /** Delivers events, and commits at the end of each source transaction. */
  public SteppedReplicat deliver(List<TrailEvent> events) {
    for (TrailEvent event : events) {
      switch (event) {
        case TrailEvent.Ddl ddl -> adapter.define(ddl);
        case TrailEvent.Rollback _ -> {
          inSourceTransaction = 0;
          adapter.rollBack();
        }
        case TrailEvent.RowChange change -> {
          adapter.add(change, ++inSourceTransaction);
          if (change.last()) {
            inSourceTransaction = 0;
            adapter.commit();
          }
        }
      }
    }
    return this;
  }

  /** Commits in the middle of a source transaction, as {@code MAXTRANSOPS} does. */
  public SteppedReplicat split() {
    adapter.commit();
    return this;
  }

  public String status() {
    return handler.reportStatus();
  }

  public void stop() {
    destroyed = true;
    try {
      handler.destroy();
    } catch (RuntimeException e) {
      throw new Abend(e);
    }
  }

  /** Ends the process with no effect on BigQuery or on its folder. */
  public void kill() {
    if (!destroyed) {
      bigQuery.setInterceptor(_ -> new Decision.Fail(Failure.ACCESS_DENIED));
      FolderCopy atDeath = FolderCopy.of(folder);
      abandon();
      atDeath.moveBack();
      bigQuery.setInterceptor(Interceptor.NONE);
    }
  }

  /** Stops a Replicat that has abended, and so may fail again. */
  public void abandon() {
    try {
      stop();
    } catch (Abend _) {
      // The first fault is the one that tests look at.
    }
  }
}
