package io.trailbridge.state;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Position;
import io.trailbridge.config.PipelineSettings;
import java.util.Optional;
import java.util.UUID;

/**
 * The start-up handshake between a folder and the state table. Both hold one identity, and the
 * folder's generation follows the table's epoch, so a foreign, lost or stale folder is noticed.
 */
public final class Claim {
  private static final String FILE = "identity.json";

  /** The format of everything in the folder, the journal included. */
  private static final int FORMAT = 1;

  /** The generation is written before the epoch is raised, so it may be one ahead. */
  record Identity(int format, String id, long generation) {}

  private final StateTable state;
  private final PipelineFolder folder;
  private final PipelineSettings pipeline;
  private boolean followsCleanStop;

  public Claim(StateTable state, PipelineFolder folder, PipelineSettings pipeline) {
    this.state = state;
    this.folder = folder;
    this.pipeline = pipeline;
  }

  /** Takes the pipeline, fencing any older process. The state's dataset must exist. */
  public void take() {
    Optional<Identity> local = readIdentity();
    if (!state.load()) {
      local = Optional.of(create(local));
    }
    while (true) {
      Lease lease = state.lease();
      Identity mine = lease.identity() == null ? adopt() : verify(local, lease);
      requireSameMode(lease);
      local = Optional.of(save(mine.id(), state.epoch() + 1));
      // A claim that a dead process sent may arrive late and get in first.
      if (state.raiseEpoch(lease.heldBy(mine.id()))) {
        followsCleanStop = lease.clean();
        return;
      }
    }
  }

  public boolean followsCleanStop() {
    return followsCleanStop;
  }

  /** Makes the checks of {@link #take}, and writes nothing. */
  public void verify() {
    Optional<Identity> local = readIdentity();
    if (!state.load()) {
      requireUnused(local);
      return;
    }
    if (state.lease().identity() != null) {
      Identity unused = verify(local, state.lease());
    }
    requireSameMode(state.lease());
  }

  /** The commands that recover from a journal that cannot be trusted. */
  public String recovery() {
    return "If no other deployment runs this pipeline, recover with:\n"
        + "  trailbridge reset --live --properties FILE --take-over\n  "
        + rewind();
  }

  /** The command that makes Replicat repeat whatever BigQuery may lack. */
  public String rewind() {
    long seqno = state.resumePosition().map(Position::seqno).orElse(0L);
    return "ALTER REPLICAT %s, EXTSEQNO %s, EXTRBA 0".formatted(pipeline.replicat(), seqno);
  }

  private Optional<Identity> readIdentity() {
    folder
        .read(FILE, StateTable.Format.class)
        .ifPresent(found ->
            PipelineFolder.requireKnownFormat("Folder " + folder.path(), found.format(), FORMAT));
    return folder.read(FILE, Identity.class);
  }

  private void requireUnused(Optional<Identity> local) {
    if (local.filter(found -> found.generation() > 0).isPresent()) {
      throw new Fault(
          Fault.Kind.TABLE_GONE,
          ("State table %s does not exist, but %s belongs to a pipeline that has run. Check"
                  + " projectId and stateDataset, or restore the table. To start afresh with empty"
                  + " tables, delete that folder.")
              .formatted(state.table(), folder.path()));
    }
  }

  private Identity create(Optional<Identity> local) {
    requireUnused(local);
    Identity mine = local.orElseGet(() -> save(UUID.randomUUID().toString(), 0));
    state.create(
        new Lease(Lease.FORMAT, pipeline.auditLogMode(), mine.id(), "", true, false, null));
    return mine;
  }

  private Identity adopt() {
    Optional<Identity> started = folder.read(FILE, Identity.class).filter(this::isAdopting);
    if (started.isPresent()) {
      return started.get();
    }
    folder.setAside(state.epoch());
    return new Identity(FORMAT, UUID.randomUUID().toString(), 0);
  }

  /** Whether an earlier start had begun to adopt the pipeline, and its claim may yet arrive. */
  private boolean isAdopting(Identity found) {
    return found.generation() == state.epoch() + 1;
  }

  private Identity verify(Optional<Identity> local, Lease lease) {
    String problem;
    if (local.isEmpty()) {
      problem = "has no sound journal: it was lost, or another deployment uses the same name";
    } else if (!local.get().id().equals(lease.identity())) {
      problem = "belongs to another deployment of the same name";
    } else if (local.get().generation() < state.epoch()) {
      problem = "is stale: it was restored from a backup, or a copy of it has run since";
    } else if (local.get().generation() > state.epoch() + 1) {
      problem = "is ahead of the state table, which must have been restored from a backup";
    } else {
      return local.get();
    }
    throw new Fault(
        Fault.Kind.OTHER_DEPLOYMENT,
        "Pipeline %s is recorded in %s, but folder %s %s. A second deployment needs its own %spipeline. %s"
            .formatted(
                pipeline.name(),
                state.table(),
                folder.path(),
                problem,
                pipeline.keyPrefix(),
                recovery()));
  }

  private void requireSameMode(Lease lease) {
    if (lease.auditLogMode() != pipeline.auditLogMode()) {
      throw new Fault(
          Fault.Kind.MODE_CHANGED,
          "Pipeline %1$s has run with %2$sauditLogMode=%3$s. Set that again, or give the other mode its own %2$spipeline and tables."
              .formatted(pipeline.name(), pipeline.keyPrefix(), lease.auditLogMode()));
    }
  }

  private Identity save(String id, long generation) {
    Identity identity = new Identity(FORMAT, id, generation);
    folder.write(FILE, identity);
    return identity;
  }
}
