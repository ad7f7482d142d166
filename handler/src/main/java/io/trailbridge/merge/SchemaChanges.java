package io.trailbridge.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trailbridge.bigquery.Sql;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.ddl.DdlReader;
import io.trailbridge.ddl.Step;
import io.trailbridge.pipeline.Services;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.table.Catalog;
import io.trailbridge.table.TableSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows DDL in a mirror and its history table, once all earlier changes are merged.
 *
 * <p>Each step looks at the table first, so it can run again after a crash. The state then records
 * the statement against the table's watermark, so that a replay of it changes nothing.
 */
final class SchemaChanges {
  private static final Logger LOG = LoggerFactory.getLogger("oracle.goldengate.trailbridge.tables");

  private final Services services;
  private final Settings settings;
  private final StateTable state;
  private final Catalog catalog;

  /** How many of a table's recorded statements this run has passed. */
  private final Map<TableRef, Slot.AppliedDdl> passed = new HashMap<>();

  SchemaChanges(Services services) {
    this.services = services;
    this.settings = services.settings();
    this.state = services.state();
    this.catalog = services.targets().catalog();
  }

  boolean concern(TableRef table, String ddl) {
    List<Step> steps = DdlReader.read(ddl);
    boolean dropped = state.get(Slot.DDL, table).filter(Slot.AppliedDdl::dropped).isPresent();
    return steps.stream().anyMatch(step -> dropped || !(step instanceof Step.CreateTable));
  }

  /** Whether a statement is among the last ones that the table has had. */
  boolean isRecorded(TableRef table, String ddl) {
    return state
        .get(Slot.DDL, table)
        .filter(last -> last.ids().contains(idOf(table, ddl)))
        .isPresent();
  }

  void apply(SourceName source, String ddl, Position watermark, Position alteredAt, long clock) {
    TableRef table = services.targets().nameOf(source);
    if (catalog.find(table).isEmpty()) {
      return;
    }
    String id = idOf(table, ddl);
    Slot.AppliedDdl recorded =
        state
            .get(Slot.DDL, table)
            .filter(found -> found.after().equals(watermark))
            .orElse(new Slot.AppliedDdl(watermark, List.of(), false));
    if (isReplay(table, recorded, id)) {
      return;
    }
    List<Step> steps = DdlReader.read(ddl);
    TableAlteration alteration = new TableAlteration(services, source, table, clock);
    // Consent covers only what is left to a person. The statement's other steps are still taken.
    List<Step.Unknown> unknowns =
        steps.stream().flatMap(step -> alteration.take(step).stream()).distinct().toList();
    if (!unknowns.isEmpty() && !settings.pipeline().acceptDdl().contains(id) && hasRows(table)) {
      throw notUnderstood(table, watermark, id, unknowns);
    }
    boolean dropped = steps.contains(new Step.DropTable());
    if (dropped) {
      LOG.warn(
          "The source of {} was dropped. The mirror keeps its rows until it is created again",
          table);
    }
    Slot.AppliedDdl now =
        new Slot.AppliedDdl(
            watermark, Stream.concat(recorded.ids().stream(), Stream.of(id)).toList(), dropped);
    state.commit(
        "follow DDL on " + table,
        alteration.update().put(Slot.DDL, table, now).put(Slot.ALTERED, table, alteredAt),
        alteration.statements());
    passed.put(table, now);
  }

  /** A restart may come at any of the recorded statements; from there on they repeat in order. */
  private boolean isReplay(TableRef table, Slot.AppliedDdl recorded, String id) {
    List<String> ids = recorded.ids();
    Slot.AppliedDdl seen = passed.get(table);
    int index =
        seen != null && seen.after().equals(recorded.after()) ? seen.ids().size() : ids.indexOf(id);
    if (index < 0 || index >= ids.size() || !ids.get(index).equals(id)) {
      return false;
    }
    passed.put(table, new Slot.AppliedDdl(recorded.after(), ids.subList(0, index + 1), false));
    return true;
  }

  private static String idOf(TableRef table, String ddl) {
    return UUID.nameUUIDFromBytes((table + " " + ddl).getBytes(UTF_8)).toString().substring(0, 8);
  }

  private boolean hasRows(TableRef table) {
    String sql =
        "SELECT COUNT(*) AS n FROM %s AS t WHERE %s"
            .formatted(Sql.table(table), TableSql.everyRow(catalog.layout(table), "t"));
    return services
            .google()
            .jobs()
            .query("count the rows of " + table, table, sql)
            .get(0)
            .get(0)
            .getLongValue()
        > 0;
  }

  /** The statement's text is left out, since it may hold values. Replicat's report has it. */
  private Fault notUnderstood(
      TableRef table, Position watermark, String id, List<Step.Unknown> unknowns) {
    return new Fault(
        Fault.Kind.DDL_NOT_UNDERSTOOD,
        """
        The DDL on %s after %s may leave the mirror wrong: %s. Every earlier change is merged. Make its change yourself:
          %s
        Then add %s to %sacceptDdl and start Replicat again.\
        """
            .formatted(
                table,
                watermark,
                unknowns.stream().map(Step.Unknown::why).collect(joining("; ")),
                unknowns.stream()
                    .map(unknown -> unknown.remedy().formatted(Sql.table(table)))
                    .collect(joining("\n  ")),
                id,
                settings.pipeline().keyPrefix()));
  }
}
