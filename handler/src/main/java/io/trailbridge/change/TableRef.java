package io.trailbridge.change;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A BigQuery table's full name. */
public record TableRef(String project, String dataset, String table) {
  /** Splits from the right, since only a project's id can hold a dot. */
  @JsonCreator
  public static TableRef parse(String name) {
    int last = name.lastIndexOf('.');
    int middle = name.lastIndexOf('.', last - 1);
    return new TableRef(
        name.substring(0, middle), name.substring(middle + 1, last), name.substring(last + 1));
  }

  public TableRef sibling(String name) {
    return new TableRef(project, dataset, name);
  }

  @JsonValue
  @Override
  public String toString() {
    return project + "." + dataset + "." + table;
  }
}
