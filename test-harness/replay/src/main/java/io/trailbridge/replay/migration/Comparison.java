package io.trailbridge.replay.migration;

import com.google.cloud.bigquery.FieldValue;
import com.google.cloud.bigquery.FieldValueList;
import io.trailbridge.bigquery.Google;
import io.trailbridge.change.Mark;
import io.trailbridge.config.Settings;
import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Shape;
import io.trailbridge.stage.Part;
import io.trailbridge.stage.Staging;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.Slot;
import io.trailbridge.state.StateTable;
import io.trailbridge.state.Update;
import io.trailbridge.table.Ownership;
import io.trailbridge.table.Targets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source table beside its mirror. The source's rows are staged in BigQuery, which does the
 * comparing, and stay there until this is closed.
 */
public final class Comparison implements AutoCloseable {
  private final Settings settings;
  private final Google google;
  private final StateTable state;
  private final Targets targets;
  private final PipelineFolder scratch;
  private final Staging staging;

  /**
   * Connects.
   *
   * @param settings those of the pipeline that keeps the mirror, which may be running
   * @param scratchSettings the same under a name and journal directory that nothing else uses
   */
  public Comparison(Settings settings, Settings scratchSettings) {
    if (settings.pipeline().auditLogMode()) {
      throw new Refusal(
          "Only a mirror can be compared with its source, and %sauditLogMode is true"
              .formatted(settings.pipeline().keyPrefix()));
    }
    this.settings = settings;
    this.scratch = PipelineFolder.lock(scratchSettings.pipeline());
    this.google = Google.connect(settings);
    this.state = new StateTable(google, settings);
    this.targets = new Targets(google, settings, state.table());
    this.staging = new Staging(google, scratchSettings, scratch, state);
  }

  /** Stages an extract, whose table the parameter file maps to {@code target}. */
  public Staged stage(Extract extract, TableDefinition target, LongConsumer progress) {
    boolean hasState = state.load();
    SourceRows rows =
        new SourceRows(extract, target, targets, settings, table -> state.get(Slot.SHAPE, table));
    Layout mirror = mirrorOf(rows.shape());
    google
        .datasets()
        .ensure(state.table(), google.datasets().locationOf(mirror.table()).orElse(null));
    AtomicLong count = new AtomicLong();
    Part part =
        Part.ofWholeRows(
            rows.shape(),
            mirror.kmsKey(),
            file ->
                rows.convert(
                    _ -> false, file.andThen(_ -> progress.accept(count.incrementAndGet()))));
    staging.stage(List.of(part));
    return new Staged(
        rows.shape(), mirror, hasState, part.rows() == 0 ? null : part.select(mirror));
  }

  private Layout mirrorOf(Shape shape) {
    Layout mirror =
        targets
            .catalog()
            .find(shape.table())
            .orElseThrow(() ->
                new Refusal(
                    "There is no mirror "
                        + shape.table()
                        + ". Load it, or give the --params that map it"));
    for (Shape.Column column : shape.columns()) {
      if (!mirror.has(column.name())) {
        throw new Refusal(
            "Mirror %s has no column %s. Add it, or give the --defs that the mirror was made from"
                .formatted(shape.table(), column.name()));
      }
    }
    return mirror;
  }

  @Override
  public void close() {
    try (google;
        scratch) {
      staging.clean();
    }
  }

  /** An extract that is in BigQuery. */
  public final class Staged {
    private final Shape shape;
    private final Layout mirror;
    private final boolean hasState;
    private final ComparisonSql sql;

    private Staged(Shape shape, Layout mirror, boolean hasState, @Nullable String select) {
      this.shape = shape;
      this.mirror = mirror;
      this.hasState = hasState;
      this.sql = new ComparisonSql(shape, mirror, select);
    }

    /** Compares, and lists up to {@code limit} keys for each kind of difference. */
    public Report compare(int limit) {
      Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
      Map<String, Long> columns = new LinkedHashMap<>();
      long sourceRows = 0;
      long mirrorRows = 0;
      for (FieldValueList row : query(sql.totals())) {
        counts.put(verdict(row), row.get("found").getLongValue());
        sourceRows += row.get("source_rows").getLongValue();
        mirrorRows += row.get("mirror_rows").getLongValue();
        sql.values()
            .filter(i -> row.get("d" + i).getLongValue() > 0)
            .forEach(i -> columns.put(name(i), row.get("d" + i).getLongValue()));
      }
      boolean listsKeys = limit > 0 && !Set.of(Verdict.EQUAL).containsAll(counts.keySet());
      List<Report.Example> examples =
          listsKeys ? query(sql.examples(limit)).stream().map(this::example).toList() : List.of();
      return new Report(
          mirror.table(), sourceRows, mirrorRows, counts, columns, shape.keyNames(), examples);
    }

    /**
     * Makes the mirror equal to the source in one transaction, which fails if the pipeline has
     * started since the source was staged.
     *
     * @param csn the commit that the extract was taken at, up to which changes are then dropped
     */
    public void repair(Report report, @Nullable String csn) {
      requireRepairable(report, csn);
      String purpose = "repair " + mirror.table();
      if (hasState) {
        // Without its row in the state, a history starts again from the mirror's rows.
        Update update =
            report.agrees() ? new Update() : new Update().remove(Slot.HISTORY, mirror.table());
        state.commit(purpose, update, report.agrees() ? List.of() : List.of(sql.repair()));
      } else if (!report.agrees()) {
        google.jobs().execute(purpose, mirror.table(), sql.repair());
      }
      if (csn != null) {
        targets.catalog().label(mirror.table(), Map.of(Ownership.LOAD_CSN, csn));
      }
    }

    private void requireRepairable(Report report, @Nullable String csn) {
      targets.ownership().check(mirror, Blueprint.Role.MIRROR);
      if (hasState ? !state.lease().clean() : state.load()) {
        throw new Refusal(
            "Pipeline %s is running, or did not stop cleanly, so nothing was repaired. Let it stop cleanly, then repair"
                .formatted(settings.pipeline().name()));
      }
      if (report.count(Verdict.DOUBLED_IN_SOURCE) > 0) {
        throw new Refusal(
            "The source has a key more than once, so nothing was repaired. Correct the extract, or"
                + " the key in KEYCOLS");
      }
      Optional<String> later =
          Stream.concat(
                  Stream.ofNullable(state.progress().head().csn()),
                  Ownership.loadCsn(mirror).stream())
              .filter(reached -> csn != null && Mark.compareCsn(reached, csn) > 0)
              .findAny();
      if (later.isPresent()) {
        throw new Refusal(
            "The mirror has changes up to CSN %s, which a repair as of %s would undo. Read the source again, at a later CSN"
                .formatted(later.get(), csn));
      }
    }

    private Report.Example example(FieldValueList row) {
      List<@Nullable String> key = new ArrayList<>();
      for (int column : shape.keyIndexes()) {
        FieldValue value = row.get("k" + column);
        key.add(value.isNull() ? null : value.getStringValue());
      }
      return new Report.Example(
          verdict(row),
          key,
          row.get("in_source").getLongValue(),
          row.get("in_mirror").getLongValue(),
          sql.values()
              .filter(i -> row.get("d" + i).getBooleanValue())
              .mapToObj(this::name)
              .toList());
    }

    private String name(int column) {
      return shape.columns().get(column).name();
    }

    private List<FieldValueList> query(String text) {
      return google.jobs().query("compare " + mirror.table(), mirror.table(), text);
    }

    private static Verdict verdict(FieldValueList row) {
      return Verdict.valueOf(row.get("verdict").getStringValue());
    }
  }
}
