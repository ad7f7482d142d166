package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.model.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement is translated against. */
public interface Environment {
  /** The table with this name, or a refusal. */
  Table table(List<String> path);

  /** The tables of the dataset with this name. */
  List<Table> tablesIn(List<String> dataset);

  Instant now();

  /** The rows that the previous statement changed, if it was DML. */
  @Nullable Long rowCount();

  /** SQL for whether a stored row of the table can be seen. */
  String visibleRows(Table table);
}
