package io.trailbridge.replay.input;

import java.util.List;

/** The rows that a source table holds at one moment. */
public interface Extract {
  /**
   * One row.
   *
   * @param source such as {@code "cars.csv, line"}, which {@code number} completes
   */
  record Row(String source, long number, List<Cell> cells) {
    public String place() {
      return source + " " + number;
    }
  }

  TableDefinition table();

  /** Reads the rows from the start. */
  Cursor<Row> rows();
}
