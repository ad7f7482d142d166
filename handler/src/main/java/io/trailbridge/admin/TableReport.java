package io.trailbridge.admin;

import io.trailbridge.change.SourceName;
import io.trailbridge.config.ColumnType;
import java.util.List;

/**
 * What will become of one source table.
 *
 * @param plan its target, key and layout in a line; empty if a problem hides them
 */
public record TableReport(
    SourceName source, String plan, List<Column> columns, List<Finding> findings) {

  /**
   * One column of the target.
   *
   * @param source the source column's name, or empty for one that the handler adds
   */
  public record Column(String source, String name, ColumnType type, String remark) {}
}
