package io.trailbridge.replay.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.Switches;
import io.trailbridge.replay.replicat.CrashPlan;
import io.trailbridge.replay.replicat.CrashPlan.Moment;
import io.trailbridge.replay.replicat.CrashPlan.Step;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.Replay;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Crashes Replicat at each step of both protocols, and at random among service faults. A reader
 * looks at the tables between the steps, and at the end.
 */
class CrashTest {
  private static final boolean LONG = Boolean.getBoolean("trailbridge.long");
  private static final int FIRST_SEED = Integer.getInteger("crash.firstSeed", 0);
  private static final int SCHEDULES = Integer.getInteger("crash.schedules", LONG ? 1000 : 4);

  /** A schedule spends much of its time waiting to retry. */
  private static final int AT_ONCE = 4;

  /** The requests that change something, and the callbacks that follow a write to disk. */
  private static final Pattern EFFECTS =
      Pattern.compile(
          ".*\\.(insert|patch|delete)|AppendRows|.*WriteStream|checkpoint|ddlOperation|exit");

  private static final Trail TOUR =
      Trail.of(
          """
          INSERT INTO shop.cars VALUES (1, 1, 1), (2, 2, 2);
          INSERT INTO shop.notes VALUES (1, 1, 1);
          ALTER TABLE shop.cars ADD c NUMBER(9) DEFAULT 7;
          UPDATE shop.cars SET id = id + 1;
          INSERT INTO shop.notes VALUES (1, 1, 1);
          """);

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void aCrashAtAnyOneStepLosesAndRepeatsNothing(Mode mode) throws Exception {
    HandlerProperties properties = mode.properties().withSetting("bucket", "staging");
    Function<CrashPlan, List<Step>> tour =
        plan -> run(mode, TOUR, properties, Switches.DEFAULT, replay -> replay.groupOps(1), plan);
    List<Step> steps = new ArrayList<>();
    assertThat(tour.apply(step -> !steps.add(step))).isEmpty();

    // The other steps leave BigQuery and the disk as one of these does.
    List<Step> chosen =
        steps.stream()
            .filter(step ->
                LONG
                    || (step.moment() != Moment.BEFORE_REQUEST
                        && EFFECTS.matcher(step.name()).matches()))
            .toList();
    each(mode, chosen, step -> assertThat(tour.apply(occurrence(step, steps))).hasSize(1));
    System.out.printf("%s: crashed at %d of %d steps%n", mode, chosen.size(), steps.size());
  }

  @ParameterizedTest
  @EnumSource
  void randomCrashesAndFaultsLoseAndRepeatNothing(Mode mode) throws Exception {
    AtomicInteger crashes = new AtomicInteger();
    each(
        mode,
        IntStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES).boxed().toList(),
        seed -> {
          SplittableRandom random = new SplittableRandom(seed);
          HandlerProperties properties =
              mode == Mode.AUDIT
                  ? mode.properties()
                  : mode.properties()
                      .withSetting(
                          "mergeInterval", List.of("0", "20ms", "3m").get(random.nextInt(3)))
                      .withSetting("bucket", random.nextBoolean() ? "staging" : "");
          int groupOps = 1 + random.nextInt(8);
          crashes.addAndGet(
              run(
                      mode,
                      Trail.random(seed),
                      properties,
                      seed % 2 == 0 ? Switches.DEFAULT : Switches.OPPOSITE,
                      replay -> replay.groupOps(groupOps).chaos(seed),
                      CrashPlan.seeded(random.nextLong()))
                  .size());
        });
    assertThat(crashes.get()).isGreaterThanOrEqualTo(SCHEDULES);
    System.out.printf("%s: %d schedules with %s crashes%n", mode, SCHEDULES, crashes);
  }

  /** Threads order their requests differently each time, so a step is counted among its kind. */
  private static CrashPlan occurrence(Step wanted, List<Step> steps) {
    Predicate<Step> alike = step -> step.toString().equals(wanted.toString());
    AtomicLong left = new AtomicLong(steps.stream().limit(wanted.number()).filter(alike).count());
    return step -> alike.test(step) && left.decrementAndGet() == 0;
  }

  /** Runs one schedule, and returns its crashes. */
  private List<Step> run(
      Mode mode,
      Trail trail,
      HandlerProperties properties,
      Switches switches,
      UnaryOperator<Replay> habits,
      CrashPlan plan) {
    try (LocalBigQuery bigQuery = LocalBigQuery.inMemory()) {
      bigQuery.setSwitches(switches);
      Reader reader = new Reader(mode, trail, bigQuery);
      List<AssertionError> sights = new CopyOnWriteArrayList<>();
      AtomicLong writes = new AtomicLong();
      CrashPlan watched =
          step -> {
            long now =
                mode == Mode.AUDIT
                    ? bigQuery.usage().bytesAppended()
                    : bigQuery.statements().size();
            try {
              if (writes.getAndSet(now) != now) {
                reader.checkNow();
              }
            } catch (AssertionError e) {
              sights.add(new AssertionError("Seen " + step + ": " + e.getMessage(), e));
            }
            return plan.crashesAt(step);
          };
      Replay replay =
          Replay.local(properties, bigQuery, directory.resolve(UUID.randomUUID().toString()));
      List<Step> crashes = habits.apply(replay).crashes(watched).run(trail).crashes();

      assertThat(sights.stream().limit(1)).as("after crashes %s", crashes).isEmpty();
      bigQuery.setSwitches(Switches.DEFAULT);
      reader.checkComplete();
      assertThat(bigQuery.tables()).noneMatch(table -> table.contains("staging"));
      assertThat(bigQuery.objects()).isEmpty();
      return crashes;
    }
  }

  private static <T> void each(Mode mode, List<T> cases, Consumer<T> test)
      throws InterruptedException {
    List<String> failures = new CopyOnWriteArrayList<>();
    try (ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE)) {
      for (T item : cases) {
        pool.execute(() -> {
          try {
            test.accept(item);
            System.out.println(mode + " passed: " + item);
          } catch (RuntimeException | AssertionError e) {
            failures.add(item + ": " + e);
            new AssertionError(mode + " failed: " + item, e).printStackTrace();
          }
        });
      }
    }
    assertThat(failures).as("failures among %d", cases.size()).isEmpty();
  }
}
