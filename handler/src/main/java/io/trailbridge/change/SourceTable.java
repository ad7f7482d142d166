package io.trailbridge.change;

import java.util.List;

/** A table's definition in the trail. Its rows are told apart by key columns, if it has any. */
public record SourceTable(SourceName name, List<SourceColumn> columns) {
  public boolean hasKey() {
    return columns.stream().anyMatch(SourceColumn::key);
  }

  /** Like equals, but quick for the usual case of the very same object. */
  @SuppressWarnings("ReferenceEquality")
  public boolean isSameAs(SourceTable other) {
    return this == other || equals(other);
  }
}
