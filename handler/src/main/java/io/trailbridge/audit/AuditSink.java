package io.trailbridge.audit;

import io.trailbridge.change.BadChange;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Counts;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.pipeline.Services;
import io.trailbridge.pipeline.Sink;
import io.trailbridge.schema.Rejects;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends every change to its audit table. The rows are the checkpoint: each table is a gap-free
 * prefix of its changes, so its last row tells where to go on, and steady running needs no jobs.
 *
 * <p>A stream is registered in the state before its first append, so that recovery can finalize
 * every stream that a dead or older process could still write to.
 */
public final class AuditSink implements Sink {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.audit");
  private static final long MAX_BUFFERED_BYTES = 32 << 20;
  private static final long MAX_BYTES_IN_FLIGHT = 32 << 20;

  /** Well below BigQuery's 5,000 for a project, which other writers share. */
  private static final int MAX_CONNECTIONS = 1500;

  private final Services services;
  private final StateTable state;
  private final Streams streams;
  private final Spill spill;
  private final Map<TableRef, AuditTable> tables = new ConcurrentHashMap<>();
  private final Set<AuditTable> touched = new LinkedHashSet<>();

  /** Least recently used first. */
  private final Set<Appender> connected = new LinkedHashSet<>();

  private @Nullable TableWriter rejects;
  private @Nullable AuditTable lastTouched;
  private long buffered;
  private volatile Mark head;

  private AuditSink(Services services) {
    this.services = services;
    this.state = services.state();
    this.streams = new Streams(services);
    this.spill = new Spill(services.folder());
    this.head = state.progress().head();
  }

  /** Ends the streams of the last run, and records how far each table got. */
  public static AuditSink recover(Services services) {
    AuditSink sink = new AuditSink(services);
    Set<Map.Entry<TableRef, Slot.OpenStream>> open = sink.state.all(Slot.STREAM).entrySet();
    if (!open.isEmpty()) {
      sink.state.commitInParts(
          services
              .google()
              .workers()
              .map(open, stream -> sink.recover(stream.getKey(), stream.getValue())));
    }
    return sink;
  }

  @Override
  public Mark head() {
    return head;
  }

  @Override
  public Position watermark(TableRef table) {
    return state.get(Slot.TABLE, table).map(Slot.TableProgress::watermark).orElse(Position.START);
  }

  @Override
  public boolean mayHaveLostChanges() {
    return false;
  }

  @Override
  public Optional<Shape> shape(TableRef table) {
    return state.get(Slot.SHAPE, table);
  }

  @Override
  public Writer writer(RowEncoder encoder) {
    return new TableWriter(encoder);
  }

  @Override
  public void begin() {}

  @Override
  public void endSourceTransaction(Position position) {}

  /** Old rows stay as they were written, and new columns come with their metadata. */
  @Override
  public boolean follows(TableRef table, String ddl) {
    if (!ddl.stripLeading().regionMatches(true, 0, "CREATE", 0, "CREATE".length())) {
      LOG.info("DDL on {} leaves its audit table as it is", table);
    }
    return false;
  }

  @Override
  public boolean hasApplied(TableRef table, String ddl) {
    return false;
  }

  @Override
  public void applyDdl(
      SourceName source, String ddl, Position watermark, Position next, Position alteredAt) {
    throw new IllegalStateException("An audit log follows no DDL");
  }

  @Override
  public long commit(Mark newHead) {
    touched.forEach(AuditTable::seal);
    List<AuditTable> written = touched.stream().filter(table -> !table.chunks.isEmpty()).toList();
    register(written);
    // Once a table has passed a rejected change, a replay would no longer find it.
    if (rejects != null) {
      send(List.of(rejects.table));
    }
    send(written);
    touched.forEach(AuditTable::commit);
    head = Mark.max(newHead, head);
    clear();
    return 0;
  }

  @Override
  public void rollback() {
    touched.forEach(AuditTable::rollback);
    clear();
  }

  @Override
  public void settle() {}

  @Override
  public List<Update> finish(Mark lastHead) {
    head = Mark.max(lastHead, head);
    List<Update> rows = new ArrayList<>();
    tables.forEach((name, table) ->
        rows.add(new Update().put(Slot.TABLE, name, table.progress()).remove(Slot.STREAM, name)));
    rows.add(progressRow());
    return rows;
  }

  @Override
  public Mark completeUpTo() {
    return head;
  }

  @Override
  public Map<TableRef, Slot.TableProgress> progress() {
    Map<TableRef, Slot.TableProgress> all = state.all(Slot.TABLE);
    tables.forEach((name, table) -> all.put(name, table.progress()));
    all.remove(state.rejectsTable());
    return all;
  }

  @Override
  public long backlog() {
    return 0;
  }

  @Override
  public void close() {
    connected.forEach(Appender::disconnect);
    spill.clear();
  }

  private Update recover(TableRef table, Slot.OpenStream stream) {
    Streams.Stored stored = streams.finish(state.get(Slot.SHAPE, table).orElseThrow(), stream);
    Slot.TableProgress recorded = state.get(Slot.TABLE, table).orElseThrow();
    return new Update()
        .put(Slot.TABLE, table, recorded.advanced(stored.last(), recorded.time(), stored.counts()))
        .remove(Slot.STREAM, table);
  }

  private void register(List<AuditTable> written) {
    List<AuditTable> needy =
        written.stream().filter(table -> table.appender.needsStream()).toList();
    List<Slot.OpenStream> created =
        services.google().workers().map(needy, table -> streams.create(table.name));
    List<Update> rows = new ArrayList<>();
    for (int i = 0; i < needy.size(); i++) {
      rows.add(needy.get(i).registration(created.get(i), Position.START));
    }
    written.forEach(table -> table.takeNewShape().ifPresent(rows::add));
    if (!rows.isEmpty()) {
      rows.add(progressRow());
      state.commitInParts(rows);
    }
    for (int i = 0; i < needy.size(); i++) {
      needy.get(i).appender.use(created.get(i));
    }
  }

  /** Sends to every table before waiting for any, as far as the bytes in flight allow. */
  private void send(List<AuditTable> written) {
    record Sent(Appender appender, int bytes) {}
    Deque<Sent> inFlight = new ArrayDeque<>();
    long bytesInFlight = 0;
    for (AuditTable table : written) {
      for (Chunk chunk = table.chunks.poll(); chunk != null; chunk = table.chunks.poll()) {
        while (bytesInFlight > MAX_BYTES_IN_FLIGHT) {
          Sent oldest = inFlight.remove();
          oldest.appender.awaitOldest();
          bytesInFlight -= oldest.bytes;
        }
        makeRoomFor(table.appender);
        table.appender.send(chunk);
        inFlight.add(new Sent(table.appender, chunk.bytes().size()));
        bytesInFlight += chunk.bytes().size();
      }
    }
    // Connections tend to end together, and a round trip shows which did: they come back together.
    written.stream().findFirst().ifPresent(table -> table.appender.awaitAll());
    written.forEach(table -> table.appender.resendIfCutOff());
    written.forEach(table -> table.appender.awaitAll());
  }

  private void makeRoomFor(Appender appender) {
    connected.remove(appender);
    if (connected.size() >= MAX_CONNECTIONS) {
      Appender eldest = connected.iterator().next();
      eldest.awaitAll();
      eldest.disconnect();
      connected.remove(eldest);
    }
    connected.add(appender);
  }

  private Update progressRow() {
    return new Update().put(Slot.PROGRESS, new Slot.Progress(head, "", 0, 0, 0));
  }

  private void clear() {
    touched.clear();
    lastTouched = null;
    buffered = 0;
    spill.clear();
  }

  private void touch(AuditTable table) {
    if (!table.equals(lastTouched)) {
      touched.add(table);
      lastTouched = table;
    }
  }

  private void noteBuffered(int bytes) {
    buffered += bytes;
    if (buffered > MAX_BUFFERED_BYTES) {
      touched.forEach(table -> table.spillTo(spill));
      buffered = 0;
    }
  }

  private final class TableWriter implements Writer {
    private final AuditTable table;
    private final AuditRows rows;

    TableWriter(RowEncoder encoder) {
      this.table =
          tables.computeIfAbsent(
              encoder.shape().table(), name -> new AuditTable(name, services, streams));
      this.rows = new AuditRows(encoder, services.settings());
      table.reshape(encoder.shape());
    }

    @Override
    public void write(Operation operation, Position position) {
      touch(table);
      Chunk chunk = table.chunkFor(rows.format());
      Bytes out = chunk.bytes();
      int start = out.size();
      try {
        table.added(chunk, rows.write(operation, position, out), position, operation.time());
      } catch (BadChange bad) {
        out.resize(start);
        int unused = rows.takeAlteredCount();
        throw bad;
      }
      table.count(Counts.Counter.of(operation.kind()), 1);
      table.count(Counts.Counter.ALTERED_VALUES, rows.takeAlteredCount());
      noteBuffered(out.size() - start);
    }

    @Override
    public void reject(Operation operation, Position position, String reason) {
      if (rejects == null) {
        rejects = new TableWriter(services.targets().rejects(state.rejectsTable()));
      }
      // Rows of loads are numbered by table, so their order in the rejects table says nothing.
      boolean recorded =
          position.inTrail() && !position.isAfter(rejects.table.progress().watermark());
      if (!recorded) {
        table.count(Counts.Counter.REJECTS, 1);
        rejects.writePlain(Rejects.row(operation, reason), position, operation.time());
      }
    }

    private void writePlain(RawImage row, Position position, Instant time) {
      touch(table);
      Chunk chunk = table.chunkFor(rows.format());
      int start = chunk.bytes().size();
      rows.writePlain(row, position, chunk.bytes());
      table.added(chunk, 1, position, time);
      noteBuffered(chunk.bytes().size() - start);
    }
  }
}
