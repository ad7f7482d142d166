package io.trailbridge.replay.scenario;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.QueryResult;
import io.trailbridge.localbq.ServiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A BigQuery that a check can read and prepare. */
public interface Warehouse {
  /** A whole result, with values spelt as in a {@link QueryResult}. */
  record Rows(List<String> columns, List<List<@Nullable String>> values) {}

  /** The result of a query, or empty if its table does not exist. */
  Optional<Rows> query(String sql);

  void execute(String sql);

  static Warehouse of(LocalBigQuery bigQuery) {
    return new Warehouse() {
      @Override
      public Optional<Rows> query(String sql) {
        try (QueryResult result = bigQuery.query(sql)) {
          List<List<@Nullable String>> values = new ArrayList<>();
          result.forEach(values::add);
          return Optional.of(
              new Rows(result.columns().stream().map(QueryResult.Column::name).toList(), values));
        } catch (ServiceException e) {
          if (e.status() == 404) {
            return Optional.empty();
          }
          throw e;
        }
      }

      @Override
      public void execute(String sql) {
        // A new dataset goes into the project that a local replay has by default.
        bigQuery.execute(sql.replaceFirst("(?<=^CREATE SCHEMA `)(?=\\w+`)", "local."));
      }
    };
  }
}
