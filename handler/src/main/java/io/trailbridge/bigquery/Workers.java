package io.trailbridge.bigquery;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A few threads that overlap calls to Google. They end when idle. */
public final class Workers implements AutoCloseable {
  private static final int THREADS = 8;

  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          task -> daemon("worker", task));

  public Workers() {
    pool.allowCoreThreadTimeOut(true);
  }

  public static Thread daemon(String job, Runnable task) {
    Thread thread = new Thread(task, "trailbridge-" + job);
    thread.setDaemon(true);
    return thread;
  }

  public <T> Future<T> start(Callable<T> task) {
    return pool.submit(task);
  }

  public <T, R> List<R> map(Collection<T> items, Function<T, R> task) {
    return await(items.stream().map(item -> start(() -> task.apply(item))).toList());
  }

  public static <T> List<T> await(List<Future<T>> tasks) {
    List<T> results = new ArrayList<>();
    try {
      for (Future<T> task : tasks) {
        results.add(task.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw Retry.interrupted("hear from Google", e);
    } finally {
      tasks.forEach(task -> task.cancel(true));
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
    try {
      boolean unused = pool.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
