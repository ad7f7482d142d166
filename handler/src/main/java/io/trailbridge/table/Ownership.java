package io.trailbridge.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.PipelineSettings;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.OwnColumn;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Who may write a table. It is kept in the table's labels, where every pipeline can see it: a
 * mirror has one owner, and so has any table while it is being loaded.
 */
public final class Ownership {
  public static final String ROLE = "trailbridge-role";
  public static final String OWNER = "trailbridge-owner";
  public static final String LOAD = "trailbridge-load";
  public static final String LOAD_CSN = "trailbridge-load-csn";

  /** The value of a label that does not apply. */
  public static final String NONE = "none";

  public static final String RUNNING = "running";
  public static final String DONE = "done";

  private final PipelineSettings pipeline;
  private final String self;

  public Ownership(PipelineSettings pipeline, TableRef stateTable) {
    this.pipeline = pipeline;
    String name = pipeline.name().toLowerCase(Locale.ROOT);
    String digest = UUID.nameUUIDFromBytes(stateTable.toString().getBytes(UTF_8)).toString();
    this.self = name.substring(0, Math.min(name.length(), 50)) + "-" + digest.substring(0, 8);
  }

  public static String label(Layout layout, String key) {
    return layout.labels().getOrDefault(key, NONE);
  }

  /** The commit number that the table was loaded at. */
  public static Optional<String> loadCsn(Layout layout) {
    return Optional.of(label(layout, LOAD_CSN)).filter(csn -> !csn.equals(NONE));
  }

  public boolean owns(Layout layout) {
    return label(layout, OWNER).equals(self);
  }

  /** The labels of a table that this pipeline writes. */
  Map<String, String> labels(Blueprint.Role role) {
    Map<String, String> labels = new HashMap<>();
    labels.put(ROLE, name(role));
    if (role != Blueprint.Role.HISTORY && pipeline.initialLoad()) {
      labels.put(LOAD, RUNNING);
      labels.put(LOAD_CSN, requireNonNullElse(pipeline.initialLoadCsn(), NONE));
    }
    if (role == Blueprint.Role.MIRROR || labels.containsKey(LOAD)) {
      labels.put(OWNER, self);
    }
    return labels;
  }

  /** Refuses a table that is another's, or of another kind. */
  public void check(Layout layout, Blueprint.Role role) {
    TableRef table = layout.table();
    String owner = label(layout, OWNER);
    boolean foreign = !owner.equals(NONE) && !owner.equals(self);
    if (label(layout, LOAD).equals(RUNNING) && (foreign || !pipeline.initialLoad())) {
      throw new Fault(
          Fault.Kind.INITIAL_LOAD,
          ("The initial load of %s by pipeline %s has not finished. Let it finish, or give it up"
                  + " with trailbridge reset --table under that pipeline's properties.")
              .formatted(table, owner));
    }
    String found = label(layout, ROLE);
    if (found.equals(NONE)
        && role == Blueprint.Role.HISTORY
        && !layout.has(OwnColumn.IS_CURRENT.usualName())) {
      found = "user's";
    }
    if (!found.equals(NONE) && !found.equals(name(role))) {
      throw new Fault(
          Fault.Kind.SECOND_WRITER,
          "%s is a %s table, and cannot also be a %s table. Send one of them to another name or dataset."
              .formatted(table, found, name(role)));
    }
    if (foreign) {
      throw new Fault(
          Fault.Kind.SECOND_WRITER,
          ("Mirror %s belongs to pipeline %s, and can have one writer only. Map it in one Replicat,"
                  + " or move it with trailbridge reset --table under the owner's properties.")
              .formatted(table, owner));
    }
  }

  private static String name(Blueprint.Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
