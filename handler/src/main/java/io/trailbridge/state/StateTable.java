package io.trailbridge.state;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.TableId;
import io.trailbridge.bigquery.Google;
import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Json;
import io.trailbridge.change.Position;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.PipelineSettings;
import io.trailbridge.config.Settings;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A pipeline's state table, and a copy of it in memory.
 *
 * <p>Every write is a transaction that succeeds only if the lease row still has the epoch and the
 * revision that this object last saw. So a write takes effect at most once, however often it is
 * sent, and none does after another process has raised the epoch.
 */
public final class StateTable {
  /** BigQuery takes 1,024 K characters of SQL in a job. */
  public static final int MAX_SCRIPT = 1_000_000;

  private static final String OUT_OF_TURN = "trailbridge: the state has moved on";
  private static final Update.Key LEASE = new Update.Key(Slot.LEASE, "");

  private final Google google;
  private final Settings settings;
  private final TableRef table;
  private volatile Map<Update.Key, Object> rows = new ConcurrentHashMap<>();
  private long epoch;
  private long revision;

  /** The part of a lease, or of a folder's identity, that every format has. */
  record Format(int format) {}

  public StateTable(Google google, Settings settings) {
    this.google = google;
    this.settings = settings;
    PipelineSettings pipeline = settings.pipeline();
    this.table =
        new TableRef(
            google.clients().project(), pipeline.stateDataset(), pipeline.name() + "_state");
  }

  public TableRef table() {
    return table;
  }

  public TableRef rejectsTable() {
    return table.sibling(settings.pipeline().name() + "_rejects");
  }

  /** Reads the table, and tells whether it exists. */
  public synchronized boolean load() {
    TableId id = TableId.of(table.project(), table.dataset(), table.table());
    if (!google
        .retry()
        .call("find " + table, () -> google.clients().bigQuery().getTable(id) != null)) {
      return false;
    }
    read();
    return true;
  }

  public synchronized long epoch() {
    return epoch;
  }

  public Lease lease() {
    return get(Slot.LEASE).orElseThrow();
  }

  public <T> Optional<T> get(Slot<T> slot) {
    return Optional.ofNullable(rows.get(new Update.Key(slot, ""))).map(slot.type()::cast);
  }

  public <T> Optional<T> get(Slot<T> slot, TableRef of) {
    return Optional.ofNullable(rows.get(new Update.Key(slot, of.toString())))
        .map(slot.type()::cast);
  }

  public <T> Map<TableRef, T> all(Slot<T> slot) {
    Map<TableRef, T> found = new TreeMap<>(Comparator.comparing(TableRef::toString));
    rows.forEach((key, value) -> {
      if (key.slot().equals(slot)) {
        found.put(TableRef.parse(key.name()), slot.type().cast(value));
      }
    });
    return found;
  }

  public Slot.Progress progress() {
    return get(Slot.PROGRESS).orElse(Slot.Progress.START);
  }

  /** The position at or before which Replicat must start if the journal is lost. */
  public Optional<Position> resumePosition() {
    return Optional.of(progress().head().position())
        .filter(Position::inTrail)
        .or(() -> get(Slot.ORIGIN));
  }

  /** Creates the table, lease included, in one step, unless another process has just done so. */
  synchronized void create(Lease lease) {
    String kmsKey = settings.target().kmsKey();
    String sql =
        """
        CREATE TABLE IF NOT EXISTS %s%s AS
        SELECT 'lease' AS kind, '' AS name, 0 AS epoch, 0 AS revision, %s AS details\
        """
            .formatted(
                Sql.table(table),
                kmsKey == null ? "" : " OPTIONS (kms_key_name = " + Sql.text(kmsKey) + ")",
                Sql.text(Json.write(lease)));
    google.jobs().execute("create " + table, table, sql);
    read();
  }

  /**
   * Fences every process that holds the present epoch. The update queues behind a transaction that
   * is running, so what is read afterwards is final.
   *
   * @return whether it was this call that raised the epoch
   */
  public synchronized boolean raiseEpoch(Lease lease) {
    String sql =
        "UPDATE %s SET epoch = epoch + 1, details = %s WHERE kind = 'lease' AND epoch = %s"
            .formatted(Sql.table(table), Sql.text(Json.write(lease)), epoch);
    google.jobs().execute("claim " + table, table, sql);
    read();
    return lease().run().equals(lease.run());
  }

  /** Changes the lease as it stands when the write's turn comes. */
  public synchronized void commitLease(UnaryOperator<Lease> change) {
    commit(new Update().put(Slot.LEASE, change.apply(lease())));
  }

  /** Writes rows that need not change together, in as few transactions as their size allows. */
  public synchronized void commitInParts(List<Update> updates) {
    Update part = new Update();
    int size = 0;
    for (Update update : updates) {
      int more = sizeOf(update);
      if (size > 0 && size + more > MAX_SCRIPT / 2) {
        commit(part);
        part = new Update();
        size = 0;
      }
      part.putAll(update);
      size += more;
    }
    commit(part);
  }

  public void commit(Update update) {
    commit("write " + table, update, List.of());
  }

  /**
   * Runs statements and writes the update, all or nothing.
   *
   * @return the script's job, unless it was an earlier attempt that took effect
   */
  public synchronized Optional<Job> commit(String purpose, Update update, List<String> statements) {
    Map<Update.Key, Optional<Object>> changed = changes(update);
    changed.putIfAbsent(LEASE, Optional.of(lease()));
    String script =
        Stream.of(guardedWrite(changed), statements)
            .flatMap(List::stream)
            .collect(joining(";\n", "BEGIN TRANSACTION;\n", ";\nCOMMIT TRANSACTION;"));
    Job job;
    try {
      job = google.jobs().execute(purpose, table, script);
    } catch (Fault fault) {
      if (!String.valueOf(fault.getMessage()).contains(OUT_OF_TURN)) {
        throw fault;
      }
      confirmEarlierAttempt();
      return Optional.empty();
    }
    revision++;
    changed.forEach(
        (key, value) -> value.ifPresentOrElse(v -> rows.put(key, v), () -> rows.remove(key)));
    return Optional.of(job);
  }

  /** About how many characters an update adds to a script. */
  public int sizeOf(Update update) {
    return changes(update).entrySet().stream().mapToInt(row -> struct(row).length() + 2).sum();
  }

  /** The fault of a process that has been replaced. */
  public Fault fenced() {
    return new Fault(
        Fault.Kind.FENCED,
        ("Another process has taken over pipeline %s, so this one may write no more. Keep one of"
                + " them running; if both are needed, give each its own %spipeline and tables.")
            .formatted(settings.pipeline().name(), settings.pipeline().keyPrefix()));
  }

  private void confirmEarlierAttempt() {
    List<FieldValueList> lease = select(" WHERE kind = 'lease'");
    if (lease.size() != 1
        || lease.get(0).get("epoch").getLongValue() != epoch
        || lease.get(0).get("revision").getLongValue() != revision + 1) {
      throw fenced();
    }
    read();
  }

  private Map<Update.Key, Optional<Object>> changes(Update update) {
    Map<Update.Key, Optional<Object>> changed = new LinkedHashMap<>(update.rows);
    changed
        .entrySet()
        .removeIf(row -> row.getValue().equals(Optional.ofNullable(rows.get(row.getKey()))));
    return changed;
  }

  private List<String> guardedWrite(Map<Update.Key, Optional<Object>> changed) {
    String structs = changed.entrySet().stream().map(StateTable::struct).collect(joining(",\n"));
    String merge =
        """
        MERGE %1$s AS t
        USING (SELECT * FROM UNNEST([%2$s])) AS s
        ON t.kind = s.kind AND t.name = s.name
        WHEN MATCHED AND s.details = '' THEN DELETE
        WHEN MATCHED AND (t.kind != 'lease' OR (t.epoch = %3$s AND t.revision = %4$s))
          THEN UPDATE SET epoch = %3$s, revision = %5$s, details = s.details
        WHEN NOT MATCHED AND s.kind != 'lease'
          THEN INSERT (kind, name, epoch, revision, details) VALUES (s.kind, s.name, %3$s, %5$s, s.details)\
        """
            .formatted(Sql.table(table), structs, epoch, revision, revision + 1);
    return List.of(
        merge, "ASSERT @@row_count = " + changed.size() + " AS " + Sql.text(OUT_OF_TURN));
  }

  private static String struct(Map.Entry<Update.Key, Optional<Object>> row) {
    return "STRUCT(%s AS kind, %s AS name, %s AS details)"
        .formatted(
            Sql.text(row.getKey().slot().kind()),
            Sql.text(row.getKey().name()),
            Sql.text(row.getValue().map(Json::write).orElse("")));
  }

  private void read() {
    List<FieldValueList> found = select("");
    FieldValueList lease =
        found.stream()
            .filter(row -> row.get("kind").getStringValue().equals(Slot.LEASE.kind()))
            .findAny()
            .orElseThrow(this::emptied);
    int format = Json.read(lease.get("details").getStringValue(), Format.class).format();
    PipelineFolder.requireKnownFormat("State table " + table, format, Lease.FORMAT);
    Map<Update.Key, Object> parsed = new ConcurrentHashMap<>();
    for (FieldValueList row : found) {
      Slot.all()
          .filter(slot -> slot.kind().equals(row.get("kind").getStringValue()))
          .forEach(slot ->
              parsed.put(
                  new Update.Key(slot, row.get("name").getStringValue()),
                  Json.read(row.get("details").getStringValue(), slot.type())));
    }
    epoch = lease.get("epoch").getLongValue();
    revision = lease.get("revision").getLongValue();
    rows = parsed;
  }

  private List<FieldValueList> select(String condition) {
    return google
        .jobs()
        .query("read " + table, table, "SELECT * FROM " + Sql.table(table) + condition);
  }

  private Fault emptied() {
    return new Fault(
        Fault.Kind.TABLE_GONE,
        "State table %s has lost its lease row. Restore the table with BigQuery's time travel."
            .formatted(table));
  }
}
