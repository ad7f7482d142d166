package io.trailbridge.replay.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trailbridge.bigquery.Google;
import io.trailbridge.change.Fault;
import io.trailbridge.config.Settings;
import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.localbq.Request;
import io.trailbridge.replay.input.TrailEvent;
import io.trailbridge.replay.replicat.Abend;
import io.trailbridge.replay.replicat.HandlerProperties;
import io.trailbridge.replay.replicat.SteppedReplicat;
import io.trailbridge.state.PipelineFolder;
import io.trailbridge.state.StateTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One test's BigQuery, and the hosts whose Replicats write to it. */
final class Estate implements BeforeEachCallback, AfterEachCallback {
  static final Trail THREE = Trail.ofTransactions(3);

  final LocalBigQuery bigQuery = LocalBigQuery.inMemory();
  private final List<SteppedReplicat> started = new ArrayList<>();
  private Path directory;

  /** A deployment: its properties, and a disk of its own. */
  final class Host {
    final HandlerProperties properties;

    private Host(HandlerProperties properties) {
      this.properties = properties;
    }

    Host with(String setting, String value) {
      return new Host(properties.withSetting(setting, value));
    }

    SteppedReplicat start() {
      started.add(new SteppedReplicat(properties, bigQuery));
      return started.getLast();
    }

    /** Starts, delivers and stops. */
    void run(List<TrailEvent> events) {
      SteppedReplicat replicat = start();
      try {
        replicat.deliver(events);
      } catch (Abend e) {
        replicat.abandon();
        throw e;
      }
      replicat.stop();
    }

    Path folder() {
      return PipelineFolder.pathOf(properties.settings().pipeline());
    }

    void takeOver() {
      Settings settings = properties.settings();
      try (Google google = Google.connect(settings)) {
        StateTable state = new StateTable(google, settings);
        assertThat(state.load() && state.raiseEpoch(state.lease().takenOver())).isTrue();
      }
    }

    /** Replaces another host's folder with a copy of this one's. */
    void copyTo(Host other) throws IOException {
      Path copy = other.folder();
      delete(copy);
      Files.createDirectories(copy);
      try (Stream<Path> files = Files.list(folder())) {
        for (Path file : files.toList()) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
    }
  }

  Host host(Mode mode) {
    return new Host(
        mode.properties().local(bigQuery, directory.resolve(UUID.randomUUID().toString())));
  }

  /** Gives one fate to the next request of a kind, and tells whether one has come. */
  AtomicBoolean once(Predicate<Request> kind, Decision fate) {
    AtomicBoolean met = new AtomicBoolean();
    bigQuery.setInterceptor(
        request -> kind.test(request) && !met.getAndSet(true) ? fate : Decision.PROCEED);
    return met;
  }

  void assertHolds(Mode mode, Trail trail) {
    new Reader(mode, trail, bigQuery).checkComplete();
  }

  long count(String table) {
    return Long.parseLong(bigQuery.rows("SELECT COUNT(*) FROM " + table).getFirst().getFirst());
  }

  static AbstractThrowableAssert<?, ?> assertStops(Fault.Kind kind, ThrowingCallable action) {
    return assertThatThrownBy(action)
        .isInstanceOf(Abend.class)
        .hasMessageStartingWith("[" + kind.runbookSection() + "]");
  }

  /** Waits for something that another thread is about to bring about. */
  static void await(BooleanSupplier condition) {
    Instant limit = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("it never happened").isBefore(limit);
      LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
    }
  }

  static boolean isMerge(Request request) {
    return request.sql() != null && request.sql().contains("_staging_");
  }

  static boolean isAppend(Request request) {
    return request.method().equals("AppendRows");
  }

  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    directory = Files.createTempDirectory("recovery");
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    try (bigQuery) {
      started.forEach(SteppedReplicat::kill);
    }
    delete(directory);
  }
}
