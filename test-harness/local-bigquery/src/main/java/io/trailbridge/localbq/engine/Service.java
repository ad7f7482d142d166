package io.trailbridge.localbq.engine;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.QueryResult;
import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.Switches;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.syntax.Parser;
import io.trailbridge.localbq.syntax.Query;
import io.trailbridge.localbq.syntax.Statement;
import io.trailbridge.localbq.translate.Layout;
import io.trailbridge.localbq.translate.Reading;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The parts of one running service, wired together. */
public final class Service implements AutoCloseable {
  private final ModelClock clock = new ModelClock();
  private final Meter meter = new Meter(clock);
  private final Map<TableId, Instant> lastRead = new HashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("local-bigquery-", 1).stackSize(16 << 20).factory());
  private final Folder folder;
  private final Database database;
  private final Catalog catalog;
  private final Billing billing;
  private final RowStore rowStore;
  private final JobStore jobStore;
  private final Buckets buckets;
  private final Jobs jobs;
  private final Set<String> withheld = ConcurrentHashMap.newKeySet();
  private volatile Switches switches = Switches.DEFAULT;
  private volatile Interceptor interceptor = Interceptor.NONE;

  /** Where the tables are kept. */
  public enum Medium {
    DISK,
    MEMORY
  }

  public Service(Path directory, Medium medium) {
    folder = new Folder(directory);
    // Jackson takes as long to load as DuckDB does, so they load side by side.
    threads.execute(() -> Json.parse("{}"));
    try {
      database =
          new Database(medium == Medium.DISK ? folder.database().toString() : "", folder.scratch());
    } catch (ServiceException e) {
      folder.close();
      throw e;
    }
    catalog = new Catalog(database, clock);
    billing = new Billing(database, clock, this::switches);
    rowStore = new RowStore(database, billing, clock);
    jobStore = new JobStore(database, clock);
    buckets = new Buckets(database, clock, folder.objects());
    jobs = new Jobs(this);
  }

  public QueryResult query(String sql) {
    List<Statement.Written> script = Parser.script(sql);
    if (script.size() != 1
        || !(script.getFirst().statement() instanceof Statement.Select(Query query))) {
      throw ServiceException.invalidQuery("Only a single SELECT can be run here");
    }
    return database.locked(() -> new Rows(database, Reading.of(query, ownSession())));
  }

  public void execute(String sql) {
    Session session = ownSession();
    for (List<Statement.Written> unit : Session.units(Parser.script(sql))) {
      boolean _ =
          session.perform(unit, () -> unit.forEach(written -> session.run(written.statement())));
    }
  }

  /** Some rows of a table, or of a job's result. */
  public JobStore.Page page(TableId id, long start, long most) {
    return database.locked(() -> {
      if (id.dataset().equals(JobStore.RESULTS)) {
        return jobStore.page(id, start, most);
      }
      Table table = catalog.table(id);
      Reading all =
          Reading.of(
              Query.allOf(
                  new Query.Source.Named(List.of(id.project(), id.dataset(), id.table()), null)),
              ownSession());
      String sql =
          all.asText()
              + (table.records().isEmpty() ? "" : " ORDER BY ALL")
              + " LIMIT "
              + most
              + " OFFSET "
              + start;
      return new JobStore.Page(
          all.columns(),
          database.rows(sql),
          rowsWhere(table, Layout.unexpired(table, clock.instant())));
    });
  }

  /** How many of a table's stored rows meet a condition in DuckDB's SQL. */
  public long rowsWhere(Table table, String condition) {
    return database.number("SELECT count(*) FROM " + Layout.table(table) + " WHERE " + condition);
  }

  /** A row of a table's default values, as they are now. */
  public @Nullable Object[] defaults(Table table) {
    @Nullable Object[] row = new Object[table.fields().size()];
    for (int i = 0; i < row.length; i++) {
      Field field = table.fields().get(i);
      Optional<String> sql = field.defaultExpression();
      row[i] =
          sql.isEmpty()
              ? null
              : ownSession()
                  .evaluate(
                      Parser.expression(sql.get()), field.type(), "The default of " + field.name());
    }
    return row;
  }

  /** Counts a request and asks the interceptor about it. */
  public Decision intercept(Request request) {
    meter.call(request.method());
    return interceptor.decide(request);
  }

  /** Completes on one of the service's threads after a real delay. */
  public CompletableFuture<Void> after(Duration delay) {
    return CompletableFuture.runAsync(
        () -> {},
        CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, threads));
  }

  /** The name for a new temporary file. */
  public Path scratchFile() {
    return folder.scratch().resolve(UUID.randomUUID().toString());
  }

  public ExecutorService threads() {
    return threads;
  }

  public ModelClock clock() {
    return clock;
  }

  public Meter meter() {
    return meter;
  }

  public Database database() {
    return database;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Billing billing() {
    return billing;
  }

  public RowStore rowStore() {
    return rowStore;
  }

  public JobStore jobStore() {
    return jobStore;
  }

  public Buckets buckets() {
    return buckets;
  }

  public Jobs jobs() {
    return jobs;
  }

  public Switches switches() {
    return switches;
  }

  public void setSwitches(Switches switches) {
    this.switches = switches;
  }

  public void withhold(String permission) {
    withheld.add(permission);
  }

  /** The answer to a test of permissions. */
  public ObjectNode granted(List<String> asked) {
    ObjectNode reply = Json.object();
    asked.stream()
        .filter(permission -> !withheld.contains(permission))
        .forEach(permission -> reply.withArrayProperty("permissions").add(permission));
    return reply;
  }

  public void setInterceptor(Interceptor interceptor) {
    this.interceptor = interceptor;
  }

  /** When a client last read each table. */
  Map<TableId, Instant> lastRead() {
    return lastRead;
  }

  @Override
  public void close() {
    try (folder;
        database) {
      threads.shutdown();
    }
  }

  private Session ownSession() {
    return new Session(this, new Caller.Owner());
  }
}
