package io.trailbridge.replay.replicat;

import static java.util.Objects.requireNonNull;

import io.trailbridge.config.PipelineSettings;
import io.trailbridge.localbq.Chaos;
import io.trailbridge.localbq.Interceptor;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.Input;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.sql.Images;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.params.Parameters;
import io.trailbridge.replay.replicat.CrashPlan.Step;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replays an input through the handler, from its start until every change is in its table.
 *
 * {@snippet :
 * SqlScript script = SqlScript.of("CREATE TABLE shop.t (id NUMBER); INSERT INTO shop.t VALUES (1)");
 * Replay.local(HandlerProperties.minimal(), bigQuery, folder).chaos(7).run(script);
 * }
 */
public final class Replay {
  /**
   * What a replay delivered.
   *
   * @param status the handler's last report
   * @param steps the moments at which it could have crashed
   */
  public record Summary(
      long operations, long transactions, String status, long steps, List<Step> crashes) {}

  private final HandlerProperties properties;
  private final @Nullable LocalBigQuery bigQuery;
  private final @Nullable Path directory;
  private UnaryOperator<Input> mapping = UnaryOperator.identity();
  private Images images = Images.COMPRESSED;
  private Delivery delivery = Delivery.groupsOf(Delivery.DEFAULT_GROUP_OPS);
  private @Nullable SplittableRandom variety;
  private CrashPlan crashPlan = CrashPlan.NEVER;
  private Interceptor faults = Interceptor.NONE;
  private Consumer<Checkpoint> progress = _ -> {};

  private Replay(
      HandlerProperties properties, @Nullable LocalBigQuery bigQuery, @Nullable Path directory) {
    this.properties = properties.forReplicat("REPLAY");
    this.bigQuery = bigQuery;
    this.directory = directory;
  }

  /**
   * Into a local BigQuery. The directory keeps the handler's journal from one replay to the next.
   */
  public static Replay local(HandlerProperties properties, LocalBigQuery bigQuery, Path directory) {
    return new Replay(properties.local(bigQuery, directory), bigQuery, directory);
  }

  /** Into whatever the properties name, which by default is Google. */
  public static Replay live(HandlerProperties properties) {
    return new Replay(properties, null, null);
  }

  /** Maps tables and groups operations as a parameter file says. */
  public Replay parameters(Parameters parameters, Consumer<String> notices) {
    Set<String> told = new HashSet<>();
    Consumer<String> once =
        notice -> {
          if (told.add(notice)) {
            notices.accept(notice);
          }
        };
    parameters.groupTransOps().ifPresent(this::groupOps);
    return mapping(trail -> parameters.apply(trail, once));
  }

  /** Changes the trail on its way to the handler, after any earlier mapping. */
  public Replay mapping(UnaryOperator<Input> next) {
    UnaryOperator<Input> earlier = mapping;
    mapping = trail -> next.apply(earlier.apply(trail));
    return this;
  }

  /** What a {@link SqlScript} logs. Other inputs are delivered as they are. */
  public Replay images(Images images) {
    this.images = images;
    return this;
  }

  public Replay groupOps(int operations) {
    return delivery(Delivery.groupsOf(operations));
  }

  public Replay delivery(Delivery delivery) {
    this.delivery = delivery;
    return this;
  }

  /** Seeded crashes and service faults, with other groups and quirks after each restart. */
  public Replay chaos(long seed) {
    variety = new SplittableRandom(seed);
    return crashes(CrashPlan.seeded(variety.nextLong())).faults(new Chaos(variety.nextLong()));
  }

  public Replay crashes(CrashPlan plan) {
    this.crashPlan = plan;
    return this;
  }

  /** Decides the fate of the handler's requests while it is alive. */
  public Replay faults(Interceptor faults) {
    this.faults = faults;
    return this;
  }

  public Replay progress(Consumer<Checkpoint> progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Runs Replicat, and restarts it after each planned crash.
   *
   * @throws Abend if the handler stops
   * @throws InputException if the input or a setting is wrong, or if this pipeline was given other
   *     changes at the same positions
   */
  public Summary run(Input input) {
    PipelineSettings pipeline = properties.settings().pipeline();
    Crashes crashes =
        new Crashes(crashPlan, faults, pipeline.journalDirectory().resolve(pipeline.name()));
    if (crashPlan.equals(CrashPlan.NEVER) && faults.equals(Interceptor.NONE)) {
      return new Lives(pipeline, crashes).run(input);
    }
    LocalBigQuery disturbed =
        requireNonNull(bigQuery, "Only a local replay can have crashes and faults");
    disturbed.setInterceptor(crashes);
    try {
      return new Lives(pipeline, crashes).run(input);
    } finally {
      disturbed.setInterceptor(Interceptor.NONE);
    }
  }

  /** The Replicats of one replay. Each resumes at the checkpoint that the one before it left. */
  private final class Lives implements Observer {
    private final PipelineSettings pipeline;
    private final Crashes crashes;
    private Checkpoint checkpoint = Checkpoint.START;
    private @Nullable Ledger ledger;

    Lives(PipelineSettings pipeline, Crashes crashes) {
      this.pipeline = pipeline;
      this.crashes = crashes;
    }

    Summary run(Input input) {
      while (true) {
        try (Ledger opened = pipeline.initialLoad() ? null : openLedger()) {
          ledger = opened;
          return live(input);
        } catch (RuntimeException e) {
          if (!crashes.isDead()) {
            throw e;
          }
          crashes.restart();
        }
      }
    }

    private Summary live(Input input) {
      Delivery habits = variety == null ? delivery : delivery.varied(variety);
      // An initial load keeps no checkpoint.
      Checkpoint from = pipeline.initialLoad() ? Checkpoint.START : checkpoint;
      Replicat.Stop stop = new Replicat(properties, habits, this).run(trail(input), from);
      crashes.before("exit");
      if (ledger != null) {
        ledger.finished();
      }
      return new Summary(
          stop.checkpoint().operations(),
          stop.checkpoint().transactions(),
          stop.status(),
          crashes.steps(),
          crashes.history());
    }

    /** The ledger sees the source as it is, so that mapping and images may differ between runs. */
    private Input trail(Input input) {
      Input source =
          input instanceof SqlScript script ? script.inEpoch(pipeline.trailEpoch()) : input;
      Input mapped = mapping.apply(ledger == null ? source : ledger.watch(source));
      return input instanceof SqlScript ? images.apply(mapped) : mapped;
    }

    private Ledger openLedger() {
      Path folder = directory == null ? pipeline.journalDirectory() : directory.resolve("ledger");
      return new Ledger(
          folder.resolve(pipeline.name() + "." + pipeline.trailEpoch() + ".ledger"),
          "pipeline %s was already given other changes at these positions, so the handler would drop these as a replay. %s, or add this input as a later trail with --set %strailEpoch=%d"
              .formatted(
                  pipeline.name(),
                  directory == null ? "Use another pipeline" : "Use a new --local folder",
                  pipeline.keyPrefix(),
                  pipeline.trailEpoch() + 1));
    }

    @Override
    public void before(String step) {
      crashes.before(step);
    }

    @Override
    public void committing(TrailPosition position) {
      if (ledger != null) {
        ledger.committing(position);
      }
    }

    @Override
    public void checkpointed(Checkpoint reached) {
      crashes.ifAlive(() -> checkpoint = reached);
      progress.accept(reached);
    }
  }
}
