package io.trailbridge.config;

import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which pipeline this is and how it reads its trail.
 *
 * @param name letters, digits and underscores only
 * @param replicat the Replicat's name for commands in messages; the pipeline's where unknown
 * @param keyPrefix {@code gg.handler.NAME.}, for naming settings in messages
 * @param journalDirectory the folder that holds a subfolder for each pipeline
 * @param acceptDdl ids of DDL statements that the operator has dealt with
 */
public record PipelineSettings(
    String name,
    String replicat,
    String keyPrefix,
    boolean auditLogMode,
    String stateDataset,
    Path journalDirectory,
    int trailEpoch,
    boolean checkCommitOrder,
    boolean checkPermissions,
    boolean initialLoad,
    @Nullable String initialLoadCsn,
    boolean skipInvalidRows,
    Set<String> acceptDdl) {}
