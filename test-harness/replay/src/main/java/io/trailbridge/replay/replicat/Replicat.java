package io.trailbridge.replay.replicat;

import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.TrailEvent;
import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import oracle.goldengate.datasource.AbstractHandler;

/** One life of a Replicat process: from loading a handler to destroying it. */
public final class Replicat {
  private static final int STATUS_PERIOD_MILLIS = 5;

  /**
   * How a Replicat that reached the end of its trail left things.
   *
   * @param status the handler's report, taken just before it was destroyed
   */
  public record Stop(Checkpoint checkpoint, String status) {}

  private final HandlerProperties properties;
  private final Delivery delivery;
  private final Observer observer;

  public Replicat(HandlerProperties properties, Delivery delivery, Observer observer) {
    this.properties = properties;
    this.delivery = delivery;
    this.observer = observer;
  }

  /**
   * Delivers the input from a checkpoint to its end. The handler is destroyed however this ends,
   * with a transaction open if need be, and the first failure is the one thrown.
   *
   * @throws Abend if the handler stops
   * @throws InputException if the input is damaged, once the transactions before that are committed
   */
  public Stop run(Input input, Checkpoint from) {
    try (Stream<TrailEvent> events = input.events();
        Loaded loaded = new Loaded(HandlerLoader.load(properties, new Random(delivery.seed())))) {
      Adapter adapter = new Adapter(loaded.handler(), delivery, observer);
      adapter.init(properties.toProperties());
      Grouper grouper = new Grouper(adapter, delivery, observer, from);
      Checkpoint end =
          delivery.has(Delivery.Quirk.STATUS_FROM_A_TIMER)
              ? whileAskingForStatus(loaded, () -> deliver(events.iterator(), from, grouper))
              : deliver(events.iterator(), from, grouper);
      Stop stop = new Stop(end, loaded.status());
      observer.before("destroy");
      return stop;
    }
  }

  private static Checkpoint deliver(Iterator<TrailEvent> events, Checkpoint from, Grouper grouper) {
    try {
      for (long read = 0; events.hasNext(); read++) {
        TrailEvent event = events.next();
        if (read >= from.events()) {
          grouper.accept(event);
        }
      }
    } catch (InputException damage) {
      grouper.finish();
      throw damage;
    }
    return grouper.finish();
  }

  private static Checkpoint whileAskingForStatus(Loaded loaded, Supplier<Checkpoint> work) {
    Future<?> reports;
    Checkpoint end;
    try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
      reports =
          timer.scheduleWithFixedDelay(
              loaded::status, 0, STATUS_PERIOD_MILLIS, TimeUnit.MILLISECONDS);
      end = work.get();
    }
    if (reports.state() == Future.State.FAILED) {
      throw new Abend(reports.exceptionNow());
    }
    return end;
  }

  private record Loaded(AbstractHandler handler) implements AutoCloseable {
    String status() {
      try {
        return handler.reportStatus();
      } catch (RuntimeException e) {
        throw new Abend(e);
      }
    }

    @Override
    public void close() {
      try {
        handler.destroy();
      } catch (RuntimeException e) {
        throw new Abend(e);
      }
    }
  }
}
