package io.trailbridge.bigquery;

import io.trailbridge.config.Settings;

/** One pipeline's way to Google: the clients, and the patience and threads to use them with. */
public record Google(Clients clients, Retry retry, Workers workers, Datasets datasets, Jobs jobs)
    implements AutoCloseable {

  public static Google connect(Settings settings) {
    Clients clients = Clients.open(settings.connection());
    Retry retry = new Retry();
    Datasets datasets = new Datasets(clients, retry, settings);
    Jobs jobs = new Jobs(clients, retry, datasets, settings.pipeline().name(), Jobs.SLOW_JOB);
    return new Google(clients, retry, new Workers(), datasets, jobs);
  }

  @Override
  public void close() {
    workers.close();
    clients.close();
  }
}
