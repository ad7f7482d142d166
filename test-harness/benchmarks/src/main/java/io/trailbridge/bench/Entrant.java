package io.trailbridge.bench;

import com.google.errorprone.annotations.Immutable;
import java.io.IOException;

/** The handler's parts, and the baselines. */
enum Entrant {
  ENCODE(HandlerEncoding::new),
  JSON_TO_PROTO((workload, _, _) -> new JsonEncoding(workload)),
  FLOOR((workload, _, _) -> new Floor(workload)),
  AUDIT(HandlerAudit::new),
  JSON_WRITER(JsonWriter::new),
  INSERT_ALL(InsertAll::new),
  STAGE(HandlerStaging::new),
  GENERIC_AVRO(GenericAvro::new);

  /** Large enough for a merge's fixed costs to be small, at about a fifth of a full batch. */
  private static final int STAGED_VALUES = 4_000_000;

  @Immutable
  private interface Factory {
    Contender create(Workload workload, Site site, String table) throws IOException;
  }

  private final Factory factory;

  Entrant(Factory factory) {
    this.factory = factory;
  }

  /** Those of one heat are timed by turns in one JVM. */
  Entrant heat() {
    return switch (this) {
      case ENCODE, JSON_TO_PROTO, FLOOR -> ENCODE;
      case AUDIT, JSON_WRITER, INSERT_ALL -> AUDIT;
      case STAGE, GENERIC_AVRO -> STAGE;
    };
  }

  /** The rows of one timed run. */
  int rows(RowShape shape) {
    int staged = STAGED_VALUES / shape.allColumns().size();
    return heat() == STAGE ? staged - staged % Trail.GROUP_OPERATIONS : shape.distinctRows;
  }

  /** The most that it gets. Staging needs fewer, since each is a whole batch. */
  int warmUpRounds() {
    return heat() == STAGE ? 3 : 24;
  }

  String table(RowShape shape) {
    return name() + "_" + shape.name();
  }

  Contender create(Workload workload, Site site, String table) throws IOException {
    return factory.create(workload, site, table);
  }
}
