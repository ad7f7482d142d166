package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.model.Field;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.syntax.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A translated DML statement: a query for what is to happen to each row, judged on the tables as
 * they were at the start.
 *
 * @param sql gives {@link #VERB}, then {@link #OLD_ROW}, {@link #OLD_PARTITION} and {@link
 *     #WAS_FRESH} for the stored row if there is one, then the new row in the table's layout
 * @param rewritten the scan of the target, if the statement can update or delete
 * @param updates whether it has an UPDATE, which forbids matching a row twice
 */
public record Change(
    Table target, String sql, List<Scan> scans, @Nullable Scan rewritten, boolean updates) {
  /** {@code I}, {@code U} or {@code D}. */
  public static final String VERB = "verb";

  public static final String OLD_ROW = "old_row";
  public static final String OLD_PARTITION = "old_partition";

  /** The code of the row's route if it is still in the streaming buffer, else 0. */
  public static final String WAS_FRESH = "was_fresh";

  /** Translates any DML but TRUNCATE. */
  public static Change of(Statement.Dml statement, Environment environment) {
    return new ChangePlanner(statement.target(), environment).plan(statement);
  }

  /** SQL for a stored column's value in a wider type. */
  public static String widened(Field from, Field to) {
    return Coercions.convert(Typed.of(Layout.column(from), from.type()), to.type()).sql();
  }
}
