package io.trailbridge.ddl;

import io.trailbridge.change.SourceColumn;
import org.jspecify.annotations.Nullable;

/** One effect of a DDL statement on a table's rows or column names. */
public sealed interface Step {
  /**
   * A new column.
   *
   * @param value what the rows that exist get, as GoldenGate would spell it; bytes in Base64
   */
  record AddColumn(SourceColumn column, @Nullable String value) implements Step {}

  /** A new column of a type that only the next metadata can explain. */
  record AddUntypedColumn(String name) implements Step {}

  /** The source gave a new column values, in the rows that exist, that its DDL does not tell. */
  record FillColumn(String name) implements Step {}

  record ResizeNumber(SourceColumn column) implements Step {}

  record RenameColumn(String from, String to) implements Step {}

  record DropColumn(String name) implements Step {}

  record Truncate() implements Step {}

  record DropTable() implements Step {}

  record CreateTable() implements Step {}

  /**
   * Something that may change rows unseen.
   *
   * @param remedy a statement for a person to complete, with {@code %s} for the mirror
   */
  record Unknown(String why, String remedy) implements Step {
    static Unknown rows(String why) {
      return new Unknown(why, "DELETE FROM %s WHERE <the rows that it removed, if any>;");
    }
  }
}
