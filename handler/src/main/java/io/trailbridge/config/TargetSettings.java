package io.trailbridge.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where changes go and which columns the tables have.
 *
 * @param location for datasets and the bucket that have to be created
 * @param kmsKey for every table without a key of its own, state and staging included
 */
public record TargetSettings(
    @Nullable String datasetId,
    @Nullable String location,
    @Nullable String kmsKey,
    List<MetaColumn> metaColumns,
    KeyUpdates pkUpdateHandling,
    boolean includeDeletedColumn,
    boolean enableAlter,
    boolean createDataset,
    boolean createTable) {

  /** What a key change writes to an audit table. */
  public enum KeyUpdates {
    DELETE_INSERT,
    UPDATE,
    ABEND
  }
}
