package io.trailbridge.localbq.engine;

import static java.util.Objects.requireNonNull;

import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.TableId;
import io.trailbridge.localbq.model.Temporals;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.translate.Reading;
import io.trailbridge.localbq.translate.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The finished jobs and their result rows. A job's last row in the log is the one that counts. */
public final class JobStore {
  /** The dataset of the anonymous tables that hold results. */
  public static final String RESULTS = "_results";

  /** Some rows of a table or result, as {@link Wire} text. */
  public record Page(List<Type.Member> columns, List<List<@Nullable String>> rows, long total) {}

  private final Database database;
  private final ModelClock clock;

  JobStore(Database database, ModelClock clock) {
    this.database = database;
    this.clock = clock;
    database.atomically(() -> {
      database.execute(
          "CREATE TABLE IF NOT EXISTS jobs (project VARCHAR, id VARCHAR, parent VARCHAR, json"
              + " VARCHAR)");
      database.execute(
          "CREATE TABLE IF NOT EXISTS results (result BIGINT, position BIGINT, json VARCHAR)");
      database.execute(
          "DELETE FROM results WHERE result < "
              + Temporals.micros(clock.instant().minus(Duration.ofDays(1))));
    });
  }

  void save(ObjectNode job) {
    JsonNode reference = job.path("jobReference");
    String parent = job.at("/statistics/parentJobId").asString("");
    database.appendRow(
        "jobs",
        reference.path("projectId").asString(),
        reference.path("jobId").asString(),
        parent,
        job.toString());
  }

  Optional<ObjectNode> find(String project, String id) {
    return select(project, "id = " + Wire.quote(id)).stream().findFirst();
  }

  /** The children of a job, or for an empty parent the jobs that have none. The newest is first. */
  public List<ObjectNode> list(String project, String parent) {
    return select(project, "parent = " + Wire.quote(parent));
  }

  /** Runs a query, keeps its rows, and returns the name of their table. */
  TableId saveResult(String project, Reading rows) {
    long result = Temporals.micros(clock.instant());
    ArrayNode schema = Json.array();
    rows.resultColumns()
        .forEach(column -> schema.add(Field.describe(column.name(), column.type())));
    database.execute(
        "INSERT INTO results VALUES (%s, -1, %s)".formatted(result, Wire.quote(schema.toString())));
    database.execute(
        "INSERT INTO results SELECT %s, row_number() OVER () - 1, to_json([*COLUMNS(*)]) FROM (%s)"
            .formatted(result, rows.asShuffledText()));
    return new TableId(project, RESULTS, "anon" + result);
  }

  Page page(TableId table, long start, long most) {
    String rows =
        " FROM results WHERE result = "
            + (table.table().matches("anon\\d{1,18}") ? table.table().substring(4) : "0");
    List<JsonNode> found =
        database
            .rows(
                "SELECT json%s AND (position = -1 OR position BETWEEN %s AND %s) ORDER BY position"
                    .formatted(rows, start, start + most - 1))
            .stream()
            .map(row -> Json.parse(requireNonNull(row.getFirst())))
            .toList();
    if (found.isEmpty()) {
      throw ServiceException.notFound("Table " + table.legacy());
    }
    List<List<@Nullable String>> cells = new ArrayList<>();
    for (JsonNode row : found.subList(1, found.size())) {
      List<@Nullable String> values = new ArrayList<>();
      row.forEach(cell -> values.add(cell.isNull() ? null : cell.asString()));
      cells.add(values);
    }
    return new Page(
        found
            .getFirst()
            .valueStream()
            .map(Field::of)
            .map(field -> new Type.Member(field.name(), field.type()))
            .toList(),
        cells,
        database.number("SELECT count(*) - 1" + rows));
  }

  private List<ObjectNode> select(String project, String condition) {
    Map<String, ObjectNode> jobs = new LinkedHashMap<>();
    for (List<@Nullable String> row :
        database.rows(
            "SELECT id, json FROM jobs WHERE project = %s AND %s ORDER BY rowid DESC"
                .formatted(Wire.quote(project), condition))) {
      jobs.computeIfAbsent(
          requireNonNull(row.get(0)), _ -> Json.parseObject(requireNonNull(row.get(1))));
    }
    return List.copyOf(jobs.values());
  }
}
