package io.trailbridge.table;

import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.TableInfo;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Jobs;
import io.trailbridge.bigquery.NotYet;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and changes tables, and keeps the layout of each as it last saw it. Safe for threads. */
public final class Catalog {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.tables");

  private final Google google;
  private final Map<TableRef, Layout> layouts = new ConcurrentHashMap<>();

  public Catalog(Google google) {
    this.google = google;
  }

  public Optional<Layout> find(TableRef table) {
    Layout known = layouts.get(table);
    return known != null ? Optional.of(known) : reread(table);
  }

  public Layout layout(TableRef table) {
    return find(table).orElseThrow(() -> gone(table));
  }

  public Optional<Layout> reread(TableRef table) {
    Optional<Layout> found =
        google
            .retry()
            .call(
                "read table " + table,
                () -> Optional.ofNullable(google.clients().bigQuery().getTable(Layouts.id(table))))
            .map(info -> Layouts.fromGoogle(table, info));
    found.ifPresentOrElse(layout -> layouts.put(table, layout), () -> layouts.remove(table));
    return found;
  }

  /** Creates a table. If another process gets there first, the layout is that of its table. */
  public Layout create(Layout wanted, Map<String, String> labels, @Nullable String kmsKey) {
    TableRef table = wanted.table();
    LOG.info("Creating table {}", table);
    TableInfo info = Layouts.toGoogle(wanted, labels, kmsKey);
    return google
        .retry()
        .call(
            "create table " + table,
            () -> {
              try {
                Layout created =
                    Layouts.fromGoogle(table, google.clients().bigQuery().create(info));
                layouts.put(table, created);
                return created;
              } catch (BigQueryException e) {
                Jobs.unlessExists(e);
                return reread(table).orElseThrow(() -> new NotYet("it is not yet visible"));
              }
            });
  }

  /** Sets labels, and leaves the others and the schema alone. */
  public Layout label(TableRef table, Map<String, String> labels) {
    Map<String, String> all = new HashMap<>(layout(table).labels());
    all.putAll(labels);
    TableInfo patch =
        TableInfo.newBuilder(Layouts.id(table), StandardTableDefinition.newBuilder().build())
            .setLabels(all)
            .build();
    google.retry().run("label table " + table, () -> google.clients().bigQuery().update(patch));
    return reread(table).orElseThrow(() -> gone(table));
  }

  public Layout addColumns(TableRef table, Map<String, ColumnType> columns) {
    return alter(
        table,
        columns.entrySet().stream()
            .map(column ->
                "ADD COLUMN IF NOT EXISTS " + Sql.name(column.getKey()) + " " + column.getValue())
            .toList());
  }

  public Layout renameColumn(TableRef table, String from, String to) {
    return alter(
        table, List.of("RENAME COLUMN IF EXISTS " + Sql.name(from) + " TO " + Sql.name(to)));
  }

  /** BigQuery refuses while a table is streamed to. The old type then serves while values fit. */
  public boolean tryToWiden(TableRef table, String column, ColumnType type) {
    try {
      Layout unused =
          alter(table, List.of("ALTER COLUMN " + Sql.name(column) + " SET DATA TYPE " + type));
      return true;
    } catch (Fault refusal) {
      if (!Jobs.wasInvalid(refusal)) {
        throw refusal;
      }
      LOG.warn(
          "Column {} of {} keeps its type for as long as values fit. {}",
          column,
          table,
          refusal.getMessage());
      return false;
    }
  }

  /** Unlike a patch of the schema, SQL cannot lose descriptions or policy tags. */
  Layout alter(TableRef table, List<String> actions) {
    if (actions.isEmpty()) {
      return layout(table);
    }
    String sql = "ALTER TABLE " + Sql.table(table) + " " + String.join(", ", actions);
    LOG.info("{}", sql);
    google.jobs().execute("alter table " + table, table, sql);
    return reread(table).orElseThrow(() -> gone(table));
  }

  public static Fault gone(TableRef table) {
    return new Fault(
        Fault.Kind.TABLE_GONE,
        ("Table %s has had changes from this pipeline, but no longer exists. Restore it, or release"
                + " it with trailbridge reset --table and load it again.")
            .formatted(table));
  }
}
